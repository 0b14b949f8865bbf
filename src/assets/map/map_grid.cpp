#include "assets/map/map_grid.hpp"

#include <algorithm>
#include <cmath>

namespace offstage::assets {
namespace {

using Orientation = MapGrid::Orientation;
using TakeRun = std::function<void(const MapGrid::Run&)>;

/// A staggered or hexagonal grid. Tiled rounds odd lengths down.
struct Stagger {
  Vec2 box;    ///< Of a cell.
  Vec2 pitch;  ///< From one cell to the next.
  Vec2 shift;  ///< Of every other row or column.

  explicit Stagger(const MapGrid& grid) {
    const int side = grid.orientation == Orientation::hexagonal ? grid.hexagon_side : 0;
    const PixelSize half{grid.tile.width / 2, grid.tile.height / 2};
    const int slope = (2 * (grid.staggers_columns ? half.width : half.height) - side) / 2;
    box = pitch = half.vec() * 2;
    if (grid.staggers_columns) {
      pitch.x = slope + side;
      shift.y = half.height;
    } else {
      pitch.y = slope + side;
      shift.x = half.width;
    }
  }
};

bool is_shifted(const MapGrid& grid, int index) { return (index % 2 != 0) != grid.staggers_even; }

/// From `first` to `last`, which may be any numbers, but within `count` from `start`.
struct IndexRange {
  int first = 0;
  int last = 0;

  static IndexRange of(double first, double last, int start, int count) {
    const double end = static_cast<double>(start) + count;
    if (!(first < end && last >= start)) return {start, start - 1};
    return {static_cast<int>(std::floor(std::max<double>(first, start))),
            static_cast<int>(std::ceil(std::min(last, end - 1)))};
  }

  int count() const { return std::max(last - first + 1, 0); }
};

void take_isometric_runs(const MapGrid& grid, const PixelRect& area, const Rect& feet, const TakeRun& take) {
  const Vec2 half = grid.tile.vec() / 2;
  // A foot is rounded by up to half a pixel.
  const Rect near = feet.moved(-grid.foot_of({})).grown({1, 1});
  const auto sums =
      IndexRange::of(near.top / half.y, near.bottom / half.y, area.x + area.y, area.width + area.height - 1);
  for (int sum = sums.first; sum <= sums.last; ++sum) {
    const int start = std::max(area.x, sum - area.bottom() + 1);
    const int end = std::min(area.right(), sum - area.y + 1);
    const auto xs = IndexRange::of((sum + near.left / half.x) / 2, (sum + near.right / half.x) / 2, start, end - start);
    take({{xs.first, sum - xs.first}, {1, -1}, xs.count()});
  }
}

void take_staggered_runs(const MapGrid& grid, const PixelRect& area, const Rect& feet, const TakeRun& take) {
  const auto [box, pitch, shift] = Stagger(grid);
  const auto xs = IndexRange::of((feet.left - shift.x) / pitch.x, feet.right / pitch.x, area.x, area.width);
  const auto ys =
      IndexRange::of((feet.top - box.y - shift.y) / pitch.y, (feet.bottom - box.y) / pitch.y, area.y, area.height);
  for (int y = ys.first; y <= ys.last; ++y) {
    if (!grid.staggers_columns) {
      take({{xs.first, y}, {1, 0}, xs.count()});
      continue;
    }
    // The columns that are shifted down lie in front.
    for (const bool shifted : {false, true}) {
      const int skipped = is_shifted(grid, xs.first) == shifted ? 0 : 1;
      take({{xs.first + skipped, y}, {2, 0}, (xs.count() - skipped + 1) / 2});
    }
  }
}

}  // namespace

Vec2 MapGrid::foot_of(Cell cell) const {
  const Vec2 place = PixelSize{cell.x, cell.y}.vec();
  if (orientation == Orientation::orthogonal) return (place + Vec2{0, 1}) * tile.vec();
  if (orientation == Orientation::isometric) {
    const Vec2 top = place_of_object(place * tile.height);
    return {std::floor(top.x + 0.5) - std::floor(tile.width / 2.0), std::floor(top.y + 0.5) + tile.height};
  }
  const auto [box, pitch, shift] = Stagger(*this);
  return place * pitch + Vec2{0, box.y} + (is_shifted(*this, staggers_columns ? cell.x : cell.y) ? shift : Vec2{});
}

Rect MapGrid::feet_of(const PixelRect& area) const {
  Rect feet = Rect::of(foot_of({area.x, area.y}), {});
  for (const int y : {area.y, std::min(area.y + 1, area.bottom() - 1), area.bottom() - 1}) {
    for (const int x : {area.x, std::min(area.x + 1, area.right() - 1), area.right() - 1})
      feet = feet.including(foot_of({x, y}));
  }
  return feet;
}

Rect MapGrid::bounds_of(const PixelRect& area) const {
  const Rect feet = feet_of(area);
  if (orientation == Orientation::orthogonal)
    return {feet.left, feet.top - tile.height, feet.right + tile.width, feet.bottom};
  if (orientation == Orientation::isometric) {
    const auto halves = [](double count, int length) { return std::trunc(count * length / 2); };
    const int side = area.width + area.height;
    return Rect::of({halves(area.x - area.bottom(), tile.width) + halves(cells.height, tile.width),
                     halves(area.x + area.y, tile.height)},
                    {halves(side, tile.width), halves(side, tile.height)});
  }
  const Vec2 box = Stagger(*this).box;
  const int odd = orientation == Orientation::hexagonal ? hexagon_side % 2 : 0;
  return {feet.left, feet.top - box.y, feet.right + box.x - (staggers_columns ? odd : 0),
          feet.bottom - (staggers_columns ? 0 : odd)};
}

Vec2 MapGrid::place_of_object(Vec2 position) const {
  if (orientation != Orientation::isometric) return position;
  const Vec2 place = position / tile.height;
  return {(place.x - place.y) * tile.width / 2 + std::floor(cells.height / 2.0 * tile.width),
          (place.x + place.y) * tile.height / 2};
}

void MapGrid::for_each_run(const PixelRect& area, const Rect& feet, const TakeRun& take) const {
  if (area.empty()) return;
  if (orientation == Orientation::isometric) return take_isometric_runs(*this, area, feet, take);
  if (orientation != Orientation::orthogonal) return take_staggered_runs(*this, area, feet, take);
  const auto xs = IndexRange::of(feet.left / tile.width, feet.right / tile.width, area.x, area.width);
  const auto ys = IndexRange::of(feet.top / tile.height - 1, feet.bottom / tile.height - 1, area.y, area.height);
  for (int row = 0; row < ys.count(); ++row)
    take({{runs_left ? xs.last : xs.first, runs_up ? ys.last - row : ys.first + row},
          {runs_left ? -1 : 1, 0},
          xs.count()});
}

}  // namespace offstage::assets
