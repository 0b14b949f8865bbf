#include "image/compare/breakdown.hpp"

#include <algorithm>
#include <utility>

#include "image/compare/compare.hpp"
#include "image/compare/judge.hpp"
#include "image/compare/movement.hpp"
#include "image/compare/regions.hpp"
#include "image/compare/row_search.hpp"
#include "image/compare/shift_search.hpp"

namespace offstage::image {
namespace {

/// The search for movement takes some hundred bytes a row, however narrow the picture.
constexpr int max_rows_searched = 1 << 18;

/// Returns how many pixels differ in `area`.
std::int64_t add_differences(Judge& judge, const PixelRect& area, RegionFinder& finder) {
  std::int64_t count = 0;
  const int right = std::min(area.right(), judge.common_size().width);
  for (int y = area.y; y < std::min(area.bottom(), judge.common_size().height); ++y) {
    if (judge.turn_to(y) <= judge.forgiven_delta()) continue;
    for (int x = area.x; x < right; ++x) {
      const int left = x;
      while (x < right && judge.differs(x)) ++x;
      if (x > left) finder.add(y, left, x);
      count += x - left;
    }
  }
  return count;
}

/// Tries the likeliest movements on all the pixels, and keeps one that explains the difference.
class MovementTrial {
 public:
  MovementTrial(const Comparand& expected, const Comparand& actual, const Tolerance& tolerance,
                const Comparison& comparison)
      : expected_(expected), actual_(actual), tolerance_(tolerance), comparison_(comparison) {}

  std::optional<Breakdown> best() const {
    const auto [width, height] = actual_.bitmap.size();
    if (width != expected_.bitmap.width() || std::max(height, expected_.bitmap.height()) > max_rows_searched)
      return std::nullopt;
    std::optional<Outcome> found = height == expected_.bitmap.height() ? try_shift() : std::nullopt;
    // A few rows inserted near the top look much like a shift.
    if (!found || found->pixels_left > 0) {
      std::optional<Outcome> rows = try_rows();
      if (rows && (!found || rows->pixels_left < found->pixels_left)) found = std::move(rows);
    }
    return found ? std::optional(std::move(found->breakdown)) : std::nullopt;
  }

  Breakdown in_place() const {
    const PixelRect area = intersection(comparison_.bounds, PixelRect::of(actual_.bitmap.size()));
    RegionFinder finder(area);
    Judge judge(expected_, actual_, tolerance_);
    add_differences(judge, area, finder);
    const PixelSize common = judge.common_size();
    for (int y = area.y; y < area.bottom(); ++y)
      finder.add(y, y < common.height ? std::max(area.x, common.width) : area.x, area.right());
    return {.regions = finder.regions()};
  }

 private:
  struct Outcome {
    Breakdown breakdown;
    std::int64_t pixels_left = 0;
  };

  Outcome outcome_of(Breakdown movement, const MovedPicture& moved) const {
    const PixelRect area = PixelRect::of(actual_.bitmap.size());
    RegionFinder finder(area);
    Judge judge(moved.comparand(), actual_, tolerance_);
    const std::int64_t count = add_differences(judge, area, finder);
    movement.regions = finder.regions();
    return {std::move(movement), count};
  }

  /// Pixels that are right in place and wrong once moved. They belong to things that stayed.
  std::int64_t pixels_spoilt(const MovedPicture& moved) const {
    Judge before(expected_, actual_, tolerance_);
    Judge after(moved.comparand(), actual_, tolerance_);
    std::int64_t count = 0;
    for (int y = 0; y < actual_.bitmap.height(); ++y) {
      if (after.turn_to(y) <= after.forgiven_delta()) continue;
      before.turn_to(y);
      for (int x = 0; x < actual_.bitmap.width(); ++x) count += after.differs(x) && !before.differs(x) ? 1 : 0;
    }
    return count;
  }

  std::optional<Outcome> try_shift() const {
    const Breakdown movement{.shift = likeliest_shift(expected_, actual_, tolerance_, comparison_.bounds)};
    if (!movement.shift) return std::nullopt;
    const MovedPicture moved(expected_, actual_, movement);
    Outcome outcome = outcome_of(movement, moved);
    const std::int64_t gain = comparison_.different_pixels - outcome.pixels_left;
    return gain > 8 * pixels_spoilt(moved) ? std::optional(std::move(outcome)) : std::nullopt;
  }

  std::optional<Outcome> try_rows() const {
    Breakdown movement{.rows = likeliest_rows(expected_.bitmap, actual_.bitmap, comparison_.bounds)};
    if (movement.rows.empty()) return std::nullopt;
    movement.unmoved = unmoved_sides(expected_.bitmap, actual_.bitmap, movement.rows);
    Outcome outcome = outcome_of(movement, MovedPicture(expected_, actual_, movement));
    // Any two pictures have some path through their rows.
    PixelSize paired = actual_.bitmap.size();
    for (const RowChange& change : movement.rows) paired.height -= change.inserted;
    const bool are_alike = 2 * outcome.pixels_left < paired.area();
    const bool helps = outcome.pixels_left < comparison_.different_pixels;
    return are_alike && helps ? std::optional(std::move(outcome)) : std::nullopt;
  }

  const Comparand& expected_;
  const Comparand& actual_;
  const Tolerance& tolerance_;
  const Comparison& comparison_;
};

}  // namespace

Breakdown break_down(const Comparand& expected, const Comparand& actual, const Tolerance& tolerance,
                     const Comparison& comparison) {
  if (comparison.passed()) return {};
  const MovementTrial trial(expected, actual, tolerance, comparison);
  std::optional<Breakdown> moved = trial.best();
  return moved ? std::move(*moved) : trial.in_place();
}

}  // namespace offstage::image
