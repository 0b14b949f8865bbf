#include "render/budget.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/overloaded.hpp"
#include "render/pixels.hpp"

namespace offstage::render {
namespace {

/// A blur or a shader takes about as long as painting its pixels this many times.
constexpr double pass_weight = 4;
/// Most of an outline's bounds is blank, and soon passed over.
constexpr double outline_weight = 0.25;
/// For each row of pixels that the end of a dash crosses. Under a wide pen the ends cross each other too.
constexpr double dash_row_weight = 64;
constexpr double item_overhead = 1'024;
constexpr double point_overhead = 64;
/// What the smallest layer costs in time, in pixels.
constexpr std::int64_t min_layer_charge = 16'384;
/// A frame is heavy once it has used this share of a limit.
constexpr double heavy_share = 1.0 / 32;

/// Rows of `clip` that the ends of a stroke's dashes cross. A curve is taken for the lines between its control points.
double dash_rows(const Coverage::Outline& outline, const Rect& clip) {
  const Affine& to_pixels = outline.to_pixels;
  const Pen* pen = std::get_if<Pen>(&outline.style);
  const double period = pen != nullptr ? std::accumulate(pen->dash.begin(), pen->dash.end(), 0.0) : 0;
  if (period <= 0) return 0;
  const double ends_in_unit = static_cast<double>(pen->dash.size()) / period;
  const Rect near = clip.grown(rates(to_pixels) * pen->width / 2);
  double ends = 0;
  double rows = 0;
  const auto add_line = [&](Vec2 from, Vec2 to) {
    const double span = length(to - from);
    ends += span * ends_in_unit;
    const Rect whole = Rect::of(to_pixels.point(from), {}).including(to_pixels.point(to)).grown({1, 1});
    const Rect seen = intersection(whole, near);
    if (span == 0 || seen.empty()) return;
    const double share = std::min(seen.width() / whole.width(), seen.height() / whole.height());
    const Vec2 across = Vec2{to.y - from.y, from.x - to.x} * pen->width / span;
    rows += span * share * ends_in_unit * std::min(std::abs(to_pixels.offset(across).y), clip.height());
  };
  std::span<const Vec2> points = outline.path->points();
  Vec2 start;
  Vec2 last;
  for (const Path::Verb verb : outline.path->verbs()) {
    if (verb == Path::Verb::move) start = last = points.front();
    if (verb == Path::Verb::close) add_line(std::exchange(last, start), start);
    const std::size_t count = verb == Path::Verb::cubic ? 3 : static_cast<std::size_t>(verb != Path::Verb::close);
    for (const Vec2 point : points.first(count)) add_line(std::exchange(last, point), point);
    points = points.subspan(count);
  }
  // Too many dashes have a limit of their own, whose message says more.
  return ends / 2 <= limits::dashes ? rows : 0;
}

}  // namespace

void Budget::charge(const DrawCommand& command) {
  const Coverage& coverage = command.coverage;
  auto pixels = coverage.cut ? coverage.cut->area() : static_cast<double>(coverage.area.size().area());
  if (const auto* outline = std::get_if<Coverage::Outline>(&coverage.shape)) {
    pixels = pixels * outline_weight + dash_rows(*outline, coverage.area.rect()) * dash_row_weight;
  }
  if (std::holds_alternative<Coverage::Glyphs>(coverage.shape)) pixels *= outline_weight;
  if (const auto* projected = std::get_if<Projected>(&command.shade)) pixels *= projected->taps * projected->taps;
  if (std::holds_alternative<Recolored>(command.shade) || std::holds_alternative<Warped>(command.shade))
    pixels *= pass_weight;
  add_pixels(pixels);
}

void Budget::charge_pass(PixelSize size) { add_pixels(static_cast<double>(size.area()) * pass_weight); }

void Budget::charge_surface(PixelSize size, std::int64_t lent_bytes) {
  if (size.width > limits::side || size.height > limits::side) {
    throw bad_input("drawing this needs {} x {} pixels at once; the limit is {} a side", size.width, size.height,
                    limits::side);
  }
  if (const std::int64_t bytes = lent_bytes + held_bytes_; bytes > limits::texture_bytes) {
    throw bad_input("textures and nested layers need {} bytes at once, over the limit of {}", bytes,
                    limits::texture_bytes);
  }
  layer_pixels_ += std::max(size.area(), min_layer_charge);
  if (layer_pixels_ > limits::layer_pixels_in_frame) {
    throw bad_input("the layers of one frame come to {} pixels or more; the limit is {}", layer_pixels_,
                    limits::layer_pixels_in_frame);
  }
  if (static_cast<double>(lent_bytes) > heavy_share * limits::texture_bytes ||
      static_cast<double>(layer_pixels_) > heavy_share * limits::layer_pixels_in_frame) {
    report_heavy();
  }
}

void Budget::add_pixels(double pixels) {
  pixels_ += pixels;
  if (pixels_ > static_cast<double>(limits::pixels_painted)) {
    throw bad_input(
        "with all that overlaps, and its layers, passes and dashes, the picture paints {:.0f} pixels or more, over the "
        "limit of {}",
        pixels_, limits::pixels_painted);
  }
  if (pixels_ > heavy_share * limits::pixels_painted) report_heavy();
}

void Budget::report_heavy() {
  if (on_heavy_) std::exchange(on_heavy_, {})();
}

double overhead_in_pixels(const draw::Items& items) {
  const auto of_points = [](std::size_t count) { return static_cast<double>(count) * point_overhead; };
  const Overloaded of_parts{
      [&](const draw::Outline& outline) { return of_points(outline.path->points().size()); },
      [&](const draw::Glyphs& glyphs) { return of_points(glyphs.run->weight_in_points()); },
      [&](const draw::Mesh& mesh) { return of_points(mesh.vertices.size()); },
      [](const draw::Clip& clip) { return overhead_in_pixels(clip.items); },
      [](const draw::Layer& layer) {
        return overhead_in_pixels(layer.items) + (layer.mask ? overhead_in_pixels(*layer.mask) : 0);
      },
      [](const draw::Mean& mean) {
        return std::transform_reduce(mean.samples.begin(), mean.samples.end(), 0.0, std::plus(), overhead_in_pixels);
      },
      [](const auto&) { return 0.0; },
  };
  double pixels = 0;
  for (const draw::Item& item : items) pixels += item_overhead + std::visit(of_parts, item.what);
  return pixels;
}

}  // namespace offstage::render
