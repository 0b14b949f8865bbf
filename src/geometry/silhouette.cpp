#include "geometry/silhouette.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <utility>

// Curves are cut into chords on a grid, where the side of a line that a point lies on is exact. Chords are split where
// they meet, those with ink on just one side are kept, and each run of them becomes a part of its curve again.
namespace offstage {
namespace {

constexpr double grid_steps_to_em = 65'536;
/// How far a chord may stray from its curve, in steps of the grid.
constexpr double chord_tolerance = 12;
/// A part of the border that is shorter than this has no direction worth a join.
constexpr double shortest_part = 24;
/// Products of coordinates stay within 64 bits.
constexpr double widest_tangle_ems = 4'096;
constexpr std::size_t max_chords = 100'000;
constexpr std::size_t max_neighbours_of_a_chord = 256;

struct GridPoint {
  std::int64_t x = 0;
  std::int64_t y = 0;

  static GridPoint nearest(Vec2 point) { return {std::llround(point.x), std::llround(point.y)}; }
  Vec2 vec() const { return {static_cast<double>(x), static_cast<double>(y)}; }
  friend auto operator<=>(GridPoint, GridPoint) = default;
};

/// Twice the signed area of a triangle.
std::int64_t turn(GridPoint a, GridPoint b, GridPoint c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

struct Curve {
  std::array<Vec2, 4> points;
  bool is_line = false;

  /// The blossom: (t, t, t) is the point at t, and (a, a, b) and (a, b, b) control the part from a to b.
  Vec2 at(double a, double b, double c) const {
    const Vec2 middle = mix(points[1], points[2], a);
    return mix(mix(mix(points[0], points[1], a), middle, b), mix(middle, mix(points[2], points[3], a), b), c);
  }

  int chords_needed() const {
    if (is_line) return 1;
    const double bend =
        std::max(length(points[0] - points[1] * 2 + points[2]), length(points[1] - points[2] * 2 + points[3]));
    return static_cast<int>(std::clamp(std::ceil(std::sqrt(0.75 * bend / chord_tolerance)), 1.0, 64.0));
  }
};

/// Stands for a curve from `begin` to `end` of its parameter.
struct Chord {
  GridPoint from;
  GridPoint to;
  std::size_t curve = 0;
  double begin = 0;
  double end = 1;

  std::int64_t left() const { return std::min(from.x, to.x); }
  std::int64_t right() const { return std::max(from.x, to.x); }
  std::pair<GridPoint, GridPoint> ends() const { return {from, to}; }
  double share_at(GridPoint point) const {
    const Vec2 along = to.vec() - from.vec();
    return dot(point.vec() - from.vec(), along) / dot(along, along);
  }
  /// Whether `point` lies between its ends, give or take a step.
  bool passes(GridPoint point) const {
    const double share = share_at(point);
    return share > 0 && share < 1 && length(mix(from.vec(), to.vec(), share) - point.vec()) <= 1;
  }
  Chord reversed() const { return {to, from, curve, end, begin}; }
};

/// The contours of glyphs that may overlap, in steps of the grid.
class Tangle {
 public:
  explicit Tangle(const Path& path) {
    const Vec2* next = path.points().data();
    Vec2 start;
    Vec2 at;
    for (const Path::Verb verb : path.verbs()) {
      if (chords_.size() > max_chords) break;
      if (verb == Path::Verb::move) {
        start = at = *next++;
        continue;
      }
      const Vec2 to = verb == Path::Verb::close ? start : *next++;
      add(verb == Path::Verb::cubic ? Curve{{at, to, next[0], next[1]}} : Curve{{at, at, to, to}, true});
      if (verb == Path::Verb::cubic) next += 2;
      at = curves_.back().points[3];
    }
  }

  /// Nothing if that is the contours as they stand, or would take too long to find.
  std::optional<Path> border() && {
    constexpr int max_rounds = 4;
    const std::size_t whole_chords = chords_.size();
    // Splitting at a point of the grid bends a chord a little, so that it may meet another.
    for (int round = 0; round < max_rounds; ++round) {
      const std::size_t before = chords_.size();
      if (!split_where_chords_meet()) return std::nullopt;
      if (chords_.size() == before) break;
    }
    const std::vector<Chord> kept = chords_on_border();
    if (kept.size() == whole_chords && chords_.size() == whole_chords) return std::nullopt;
    return join(kept);
  }

 private:
  struct Cut {
    std::size_t chord;
    double share;
    GridPoint at;

    friend auto operator<=>(const Cut&, const Cut&) = default;
  };

  void add(const Curve& curve) {
    GridPoint from = GridPoint::nearest(curve.points[0]);
    double begin = 0;
    for (int i = 1, count = curve.chords_needed(); i <= count; ++i) {
      const double end = static_cast<double>(i) / count;
      const GridPoint to = GridPoint::nearest(i == count ? curve.points[3] : curve.at(end, end, end));
      if (to == from) continue;
      chords_.push_back({std::exchange(from, to), to, curves_.size(), std::exchange(begin, end), end});
    }
    curves_.push_back(curve);
  }

  void sort_from_left() { std::ranges::stable_sort(chords_, {}, &Chord::left); }

  void add_cuts(std::size_t first, std::size_t second, std::vector<Cut>& cuts) const {
    const Chord& a = chords_[first];
    const Chord& b = chords_[second];
    if (std::max(a.from.y, a.to.y) + 1 < std::min(b.from.y, b.to.y)) return;
    if (std::max(b.from.y, b.to.y) + 1 < std::min(a.from.y, a.to.y)) return;
    const std::size_t before = cuts.size();
    const auto cut = [&](std::size_t chord, GridPoint at) {
      if (chords_[chord].passes(at)) cuts.push_back({chord, chords_[chord].share_at(at), at});
    };
    for (const GridPoint end : {b.from, b.to}) cut(first, end);
    for (const GridPoint end : {a.from, a.to}) cut(second, end);
    const auto sides = [](const Chord& line, const Chord& other) {
      return Vec2{static_cast<double>(turn(line.from, line.to, other.from)),
                  static_cast<double>(turn(line.from, line.to, other.to))};
    };
    const Vec2 of_a = sides(b, a);
    const Vec2 of_b = sides(a, b);
    if (cuts.size() > before || of_a.x * of_a.y >= 0 || of_b.x * of_b.y >= 0) return;
    const GridPoint crossing = GridPoint::nearest(mix(a.from.vec(), a.to.vec(), of_a.x / (of_a.x - of_a.y)));
    cut(first, crossing);
    cut(second, crossing);
  }

  /// False if there are too many chords, or they are too crowded.
  bool split_where_chords_meet() {
    sort_from_left();
    std::vector<Cut> cuts;
    std::size_t pairs = 0;
    for (std::size_t a = 0; a < chords_.size(); ++a) {
      for (std::size_t b = a + 1; b < chords_.size() && chords_[b].left() <= chords_[a].right() + 1; ++b, ++pairs) {
        add_cuts(a, b, cuts);
      }
      if (pairs > chords_.size() * max_neighbours_of_a_chord || chords_.size() + cuts.size() > max_chords) return false;
    }
    // From the far end of each chord, so that what is left of it keeps its index.
    std::sort(cuts.rbegin(), cuts.rend());
    for (const Cut& cut : cuts) {
      const Chord whole = chords_[cut.chord];
      if (cut.at == whole.to) continue;
      const double middle = whole.begin + (whole.end - whole.begin) * whole.share_at(cut.at);
      chords_[cut.chord] = {whole.from, cut.at, whole.curve, whole.begin, middle};
      chords_.push_back({cut.at, whole.to, whole.curve, middle, whole.end});
    }
    return true;
  }

  /// The winding numbers before and after the middle of a chord: above and below it, or left and right of an upright
  /// one. `across` holds all the chords that reach across that place.
  static std::pair<int, int> windings_beside(const Chord& chord, const std::vector<const Chord*>& across) {
    const auto twice = [](GridPoint point) { return GridPoint{2 * point.x, 2 * point.y}; };
    const GridPoint middle{chord.from.x + chord.to.x, chord.from.y + chord.to.y};
    int before = 0;
    int after = 0;
    for (const Chord* other : across) {
      const int way = other->from.x < other->to.x ? 1 : -1;
      const std::int64_t depth = way * turn(twice(other->from), twice(other->to), middle);
      if (depth < 0) continue;
      const bool goes_on = 2 * other->right() > middle.x;
      if (goes_on) after += way;
      if (chord.from.x == chord.to.x ? 2 * other->left() < middle.x : goes_on && depth > 0) before += way;
    }
    return {before, after};
  }

  /// Each once, with the ink on its right, in the order of their ends.
  std::vector<Chord> chords_on_border() {
    sort_from_left();
    const auto twice_middle = [](const Chord& chord) { return chord.from.x + chord.to.x; };
    std::vector<Chord> by_middle = chords_;
    std::ranges::stable_sort(by_middle, {}, twice_middle);
    std::vector<const Chord*> across;
    std::vector<Chord> kept;
    auto next = chords_.begin();
    for (const Chord& chord : by_middle) {
      const std::int64_t x = twice_middle(chord);
      for (; next != chords_.end() && 2 * next->left() <= x; ++next) across.push_back(&*next);
      std::erase_if(across, [&](const Chord* other) { return 2 * other->right() < x; });
      const auto [before, after] = windings_beside(chord, across);
      if ((before == 0) == (after == 0)) continue;
      const bool is_after_on_right = chord.from.x == chord.to.x ? chord.to.y < chord.from.y : chord.from.x < chord.to.x;
      kept.push_back(is_after_on_right == (after != 0) ? chord : chord.reversed());
    }
    std::ranges::stable_sort(kept, {}, [](const Chord& chord) { return std::pair(chord.ends(), chord.curve); });
    kept.erase(std::ranges::unique(kept, {}, &Chord::ends).begin(), kept.end());
    return kept;
  }

  Path join(const std::vector<Chord>& chords) const {
    std::vector<bool> is_used(chords.size());
    const auto unused_from = [&](GridPoint point) {
      auto i = static_cast<std::size_t>(std::ranges::lower_bound(chords, point, {}, &Chord::from) - chords.begin());
      while (i < chords.size() && is_used[i] && chords[i].from == point) ++i;
      return i < chords.size() && chords[i].from == point ? i : chords.size();
    };
    Path path;
    for (std::size_t first = 0; first < chords.size(); ++first) {
      std::vector<Chord> parts;
      for (std::size_t i = first; i < chords.size() && !is_used[i]; i = unused_from(chords[i].to)) {
        is_used[i] = true;
        if (parts.empty() || parts.back().curve != chords[i].curve || parts.back().end != chords[i].begin)
          parts.push_back(chords[i]);
        parts.back().to = chords[i].to;
        parts.back().end = chords[i].end;
      }
      if (!parts.empty()) add_contour(std::move(parts), path);
    }
    return path;
  }

  void add_contour(std::vector<Chord> parts, Path& path) const {
    const bool is_closed = parts.front().from == parts.back().to;
    std::erase_if(parts, [](const Chord& part) {
      return length(part.to.vec() - part.from.vec()) < shortest_part && std::abs(part.end - part.begin) < 0.5;
    });
    if (parts.empty()) return;
    if (is_closed) parts.back().to = parts.front().from;
    Vec2 at = parts.front().from.vec();
    path.move_to(at);
    for (const auto& [from, to, index, begin, end] : parts) {
      const Curve& curve = curves_[index];
      if (curve.is_line) {
        path.line_to(to.vec());
      } else {
        // The controls move with the ends, so that a smooth join stays smooth.
        path.cubic_to(at + (curve.at(begin, begin, end) - curve.at(begin, begin, begin)),
                      to.vec() + (curve.at(begin, end, end) - curve.at(end, end, end)), to.vec());
      }
      at = to.vec();
    }
    if (is_closed) path.close();
  }

  std::vector<Curve> curves_;
  std::vector<Chord> chords_;
};

}  // namespace

std::vector<Clump> clumps_of(const GlyphRun& run) {
  const auto bounds_of = [](const GlyphRun::Placed& glyph) { return glyph.glyph.bounds.moved(glyph.at); };
  std::vector<GlyphRun::Placed> glyphs(run.glyphs().begin(), run.glyphs().end());
  std::ranges::stable_sort(glyphs, {}, [&](const GlyphRun::Placed& glyph) { return bounds_of(glyph).left; });
  std::vector<Clump> clumps;
  for (GlyphRun::Placed& glyph : glyphs) {
    const bool touches = !clumps.empty() && bounds_of(glyph).left <=
                                                clumps.back().at.x + clumps.back().bounds.right + 1 / grid_steps_to_em;
    Clump& clump = touches ? clumps.back() : clumps.emplace_back(Clump{.at = glyph.at, .key = glyph.glyph.key});
    // On the grid, the same glyphs make the same clump wherever they lie.
    glyph.at = GridPoint::nearest((glyph.at - clump.at) * grid_steps_to_em).vec() / grid_steps_to_em;
    if (touches) clump.key = Hasher().add(clump.key).add(glyph.glyph.key).add(glyph.at.x).add(glyph.at.y).digest();
    clump.bounds = hull(clump.bounds, bounds_of(glyph));
    clump.glyphs.push_back(std::move(glyph));
  }
  return clumps;
}

Path silhouette(std::span<const GlyphRun::Placed> glyphs) {
  Path contours;
  Rect bounds;
  for (const auto& [glyph, at] : glyphs) {
    bounds = hull(bounds, glyph.bounds.moved(at));
    contours.append(*glyph.outline, Affine::scaling({grid_steps_to_em, grid_steps_to_em}) * Affine::translation(at));
  }
  const bool is_near = length(bounds.including({}).size()) <= widest_tangle_ems;
  const std::optional<Path> border = is_near ? Tangle(contours).border() : std::nullopt;
  Path in_ems;
  in_ems.append(border ? *border : contours, Affine::scaling({1 / grid_steps_to_em, 1 / grid_steps_to_em}));
  return in_ems;
}

Path silhouette(const GlyphRun& run) {
  Path all;
  for (const Clump& clump : clumps_of(run))
    all.append(silhouette(clump.glyphs), run.from_ems() * Affine::translation(clump.at));
  return all;
}

}  // namespace offstage
