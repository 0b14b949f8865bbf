#include "text/font/distance_field.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <vector>

namespace offstage::text {
namespace {

/// One letter's levels, read between its pixels as a shader would read them. Past its region they are 0.
class LetterField {
 public:
  LetterField(const image::Bitmap& sheet, const PixelRect& region, FieldKind kind) : sheet_(sheet), region_(region) {
    for (int y = region.y; kind == FieldKind::single && y < region.bottom(); ++y) {
      is_in_alpha_ = is_in_alpha_ || std::ranges::any_of(sheet.row(y).subspan(region.x, region.width),
                                                         [](image::Rgba8 pixel) { return pixel.alpha != 255; });
    }
  }

  /// Above 0 inside the letter.
  double at(Vec2 point) const {
    constexpr double middle = 127.5;
    const Vec2 corner{std::floor(point.x - 0.5), std::floor(point.y - 0.5)};
    const Vec2 share = point - corner - Vec2{0.5, 0.5};
    const int x = static_cast<int>(corner.x);
    const int y = static_cast<int>(corner.y);
    const std::array near{pixel(x, y), pixel(x + 1, y), pixel(x, y + 1), pixel(x + 1, y + 1)};
    const auto level = [&](std::uint8_t image::Rgba8::* channel) {
      const double above = near[0].*channel + (near[1].*channel - near[0].*channel) * share.x;
      const double below = near[2].*channel + (near[3].*channel - near[2].*channel) * share.x;
      return above + (below - above) * share.y - middle;
    };
    if (is_in_alpha_) return level(&image::Rgba8::alpha);
    const double red = level(&image::Rgba8::red);
    const double green = level(&image::Rgba8::green);
    return std::clamp(level(&image::Rgba8::blue), std::min(red, green), std::max(red, green));
  }

  Vec2 slope(Vec2 point) const {
    constexpr double step = 1.0 / 1024;
    const auto along = [&](Vec2 way) { return (at(point + way) - at(point - way)) / (2 * step); };
    return {along({step, 0}), along({0, step})};
  }

  Vec2 edge_between(Vec2 inside, Vec2 outside) const {
    for (int halving = 0; halving < 10; ++halving) {
      const Vec2 between = mix(inside, outside, 0.5);
      (at(between) > 0 ? inside : outside) = between;
    }
    return mix(inside, outside, 0.5);
  }

  /// Where the tangents at two neighbouring points of the edge meet, if it turns sharply there.
  std::optional<Vec2> corner_between(Vec2 first, Vec2 second) const {
    constexpr double straight_enough = 0.9;
    constexpr double slip = 0.1;
    const Vec2 one = slope(first);
    const Vec2 other = slope(second);
    if (dot(one, other) >= straight_enough * length(one) * length(other) || cross(one, other) == 0) return std::nullopt;
    const Vec2 corner = first + Vec2{-one.y, one.x} * (dot(second - first, other) / cross(one, other));
    const bool is_on_edge = length(corner - first) < 1 && std::abs(at(corner)) < slip * length(one);
    return is_on_edge ? std::optional(corner) : std::nullopt;
  }

 private:
  image::Rgba8 pixel(int x, int y) const {
    if (x < 0 || y < 0 || x >= region_.width || y >= region_.height) return {};
    return sheet_.row(region_.y + y)[region_.x + x];
  }

  const image::Bitmap& sheet_;
  PixelRect region_;
  bool is_in_alpha_ = false;
};

/// Marching squares, on a grid that is finer than the pixels and whose rim lies outside the letter.
class FieldGrid {
 public:
  FieldGrid(const LetterField& field, PixelSize size)
      : field_(field),
        steps_(size.area() <= large_letter ? 4 : 1),
        columns_((size.width + 1) * steps_ + 1),
        rows_((size.height + 1) * steps_ + 1) {
    for (int y = 0; y < rows_; ++y) {
      for (int x = 0; x < columns_; ++x) inside_.push_back(field.at(point_of({x, y})) > 0);
    }
    passed_.resize(inside_.size());
  }

  /// Each keeps the inside on the same hand, so holes run the other way round.
  std::vector<std::vector<Vec2>> contours() {
    std::vector<std::vector<Vec2>> all;
    for (int y = 0; y < rows_; ++y) {
      for (int x = 1; x < columns_; ++x) {
        if (is_inside({x, y}) && !is_inside({x - 1, y}) && !passed_[index_of({x, y})]) all.push_back(follow({x, y}));
      }
    }
    return all;
  }

 private:
  using Knot = std::array<int, 2>;
  static constexpr std::int64_t large_letter = std::int64_t{256} * 256;

  std::size_t index_of(Knot knot) const { return static_cast<std::size_t>(knot[1]) * columns_ + knot[0]; }
  bool is_inside(Knot knot) const { return inside_[index_of(knot)]; }
  Vec2 point_of(Knot knot) const { return Vec2{1.0 * knot[0], 1.0 * knot[1]} / steps_ - Vec2{0.5, 0.5}; }

  /// From a knot whose left neighbour is outside, with one foot on each side of the edge.
  std::vector<Vec2> follow(Knot in) {
    std::vector<Vec2> points;
    for (Knot out{in[0] - 1, in[1]};;) {
      if (out[0] < in[0]) {
        if (passed_[index_of(in)]) return points;
        passed_[index_of(in)] = true;
      }
      points.push_back(field_.edge_between(point_of(in), point_of(out)));
      const Knot way{in[1] - out[1], out[0] - in[0]};
      const Knot after_in{in[0] + way[0], in[1] + way[1]};
      const Knot after_out{out[0] + way[0], out[1] + way[1]};
      if (!is_inside(after_in)) {
        out = after_in;
      } else if (is_inside(after_out)) {
        in = after_out;
      } else {
        in = after_in;
        out = after_out;
      }
    }
  }

  const LetterField& field_;
  int steps_;
  int columns_;
  int rows_;
  std::vector<bool> inside_;
  std::vector<bool> passed_;
};

/// It ends with its first point again.
std::vector<Vec2> with_field_corners(const LetterField& field, std::span<const Vec2> contour) {
  std::vector<Vec2> points{contour.back()};
  for (const Vec2 point : contour) {
    if (const std::optional<Vec2> corner = field.corner_between(points.back(), point)) points.push_back(*corner);
    points.push_back(point);
  }
  return points;
}

/// Leaves out the points that lie on a line, as far as a field of 8 bits can tell.
void append_field_contour(std::span<const Vec2> points, Path& path) {
  constexpr double tolerance = 1.0 / 64;
  constexpr std::size_t longest_run = 128;
  const auto is_straight = [&](std::span<const Vec2> run) {
    const Vec2 chord = run.back() - run.front();
    const double room = tolerance * length(chord);
    return std::ranges::all_of(run, [&](Vec2 point) { return std::abs(cross(chord, point - run.front())) < room; });
  };
  path.move_to(points.front());
  while (points.size() > 1) {
    std::size_t count = 2;
    while (count < std::min(points.size(), longest_run) && is_straight(points.first(count + 1))) ++count;
    points = points.subspan(count - 1);
    path.line_to(points.front());
  }
  path.close();
}

/// The slopes of a field's pixels, in levels a pixel.
struct FieldSlopes {
  std::vector<double> all;
  std::vector<double> near;     ///< Of those outside a letter, where no neighbour is at either end of the range.
  std::vector<double> outside;  ///< Of those among them with no neighbour inside.
  bool has_ink = false;

  void add(const LetterField& field, Vec2 middle) {
    const double left = field.at(middle - Vec2{1, 0});
    const double right = field.at(middle + Vec2{1, 0});
    const double above = field.at(middle - Vec2{0, 1});
    const double below = field.at(middle + Vec2{0, 1});
    const auto [min, max] = std::minmax({left, right, above, below});
    const double slope = length({right - left, below - above}) / 2;
    if (slope > 0) all.push_back(slope);
    has_ink = has_ink || max > 0;
    if (min < -127 || max > 127 || field.at(middle) > 0) return;
    near.push_back(slope);
    if (max < 0) outside.push_back(slope);
  }

  /// Between two strokes the slope is less. A field that was made from whole pixels skips a step at the edge.
  bool is_steady(std::vector<double> some) const {
    constexpr double antialiasing = 80;
    if (some.size() < 32) return false;
    std::ranges::sort(some);
    const double usual = some[some.size() / 2];
    const auto steady = std::ranges::count_if(some, [&](double each) { return std::abs(each - usual) < 0.15 * usual; });
    const auto steep = std::ranges::count_if(all, [&](double each) { return each > 2.5 * usual; });
    return usual < antialiasing && 3 * steady >= 2 * std::ssize(some) && 100 * steep <= std::ssize(all);
  }
};

}  // namespace

Path trace_field(const image::Bitmap& sheet, const PixelRect& region, FieldKind kind) {
  const LetterField field(sheet, region, kind);
  Path path;
  for (const std::vector<Vec2>& contour : FieldGrid(field, region.size()).contours())
    append_field_contour(with_field_corners(field, contour), path);
  return path;
}

bool holds_distances(const image::Bitmap& sheet, std::span<const PixelRect> letters) {
  FieldSlopes slopes;
  for (const PixelRect& letter : letters) {
    const LetterField field(sheet, letter, FieldKind::single);
    for (int y = 1; y < letter.height - 1; ++y) {
      for (int x = 1; x < letter.width - 1; ++x) slopes.add(field, {x + 0.5, y + 0.5});
    }
  }
  return slopes.has_ink && (slopes.is_steady(slopes.outside) || slopes.is_steady(slopes.near));
}

}  // namespace offstage::text
