#include "nodes/map/map_mosaic.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "draw/mosaic.hpp"

namespace offstage::nodes {

struct TileLayers::Plan {
  struct Layer {
    const assets::MapLayer::Tiles* content = nullptr;
    Color tint;
    Vec2 shift;  ///< Of whole pixels, or its tiles would not meet.
    PixelRect area;
    Rect reach;  ///< Round any of its tiles, from the foot of the cell.

    /// Round the feet of the cells whose tiles may touch `window`.
    Rect feet_near(const Rect& window) const {
      const Rect own = window.moved(-shift);
      return {own.left - reach.right, own.top - reach.bottom, own.right - reach.left, own.bottom - reach.top};
    }
  };

  std::shared_ptr<const assets::TileMap> map;
  std::vector<Layer> layers;
  std::vector<const assets::MapTile*> animated;
  std::size_t end = 0;
  Rect bounds;
  int density = 1;
  Digest digest;

  /// From the pixels of a frame to the foot of its cell.
  Affine placement(const assets::MapTile& tile, const assets::MapTile::Frame& frame, assets::Gid gid) const {
    const Vec2 size = tile.fills_cell ? map->grid().tile.vec() : tile.size;
    return tile.placement(frame, Rect::of({0, -size.y}, size), gid, map->grid());
  }

  void add(const assets::MapLayer& source, const assets::MapLayer::Tiles& content) {
    constexpr double max_density = 16;
    const Vec2 shift{std::floor(source.shift.x + 0.5), std::floor(source.shift.y + 0.5)};
    Layer layer{&content, source.tint, shift, content.cells->area()};
    for (std::size_t i = 0; i < content.tiles.size(); ++i) {
      if (!content.tiles[i]) continue;
      const assets::MapTile& tile = *content.tiles[i];
      const assets::Cells::Use& use = content.cells->uses()[i];
      Rect reach;
      for (const assets::MapTile::Frame& frame : tile.frames) {
        const Affine placed = placement(tile, frame, use.gid);
        reach = hull(reach, placed.bounds(PixelRect::of(frame.region.size()).rect()));
        const double pixels = 1 / std::min(length(placed.x_axis), length(placed.y_axis));
        density = std::max(density, static_cast<int>(std::round(std::min(pixels, max_density))));
      }
      const Rect feet = map->grid().feet_of(use.area).moved(shift);
      bounds = hull(bounds, {std::floor(feet.left + reach.left), std::floor(feet.top + reach.top),
                             std::ceil(feet.right + reach.right), std::ceil(feet.bottom + reach.bottom)});
      layer.reach = hull(layer.reach, reach);
      if (tile.frames.size() > 1) animated.push_back(&tile);
    }
    layers.push_back(layer);
  }
};

class TileLayers::Shown final : public draw::Mosaic {
 public:
  Shown(std::shared_ptr<const Plan> plan, double seconds) : plan_(std::move(plan)), seconds_(seconds) {}

  Digest digest() const override {
    Hasher hasher;
    hasher.add(plan_->digest);
    for (const assets::MapTile* const tile : plan_->animated) hasher.add(tile->frame_at(seconds_));
    return hasher.digest();
  }

  int density() const override { return plan_->density; }

  double cells_near(const Rect& window) const override {
    const assets::MapGrid& grid = plan_->map->grid();
    // Diamonds and hexagons interlock.
    const double overlap = grid.orientation == assets::MapGrid::Orientation::orthogonal ? 1 : 2;
    double count = 0;
    for (const Plan::Layer& layer : plan_->layers) {
      const Vec2 cells = layer.feet_near(window).size() / grid.tile.vec() + Vec2{2, 2};
      count += std::min(overlap * cells.x * cells.y, static_cast<double>(layer.area.size().area()));
    }
    return count;
  }

  void visit(const Rect& window, const Visitor& visitor) const override {
    const assets::MapGrid& grid = plan_->map->grid();
    for (const Plan::Layer& layer : plan_->layers) {
      const assets::Cells& cells = *layer.content->cells;
      const auto take = [&](assets::Cell cell, std::size_t use) {
        if (!layer.content->tiles[use]) return;
        const assets::MapTile& tile = *layer.content->tiles[use];
        const assets::MapTile::Frame& frame = tile.frames[tile.frame_at(seconds_)];
        Affine placed = plan_->placement(tile, frame, cells.uses()[use].gid);
        placed.origin = placed.origin + grid.foot_of(cell) + layer.shift;
        visitor({frame.picture, frame.region, placed, layer.tint});
      };
      grid.for_each_run(layer.area, layer.feet_near(window),
                        [&](const assets::MapGrid::Run& run) { cells.for_each_in(run, take); });
    }
  }

 private:
  std::shared_ptr<const Plan> plan_;
  double seconds_;
};

TileLayers::TileLayers(std::shared_ptr<const assets::TileMap> map, std::size_t first) {
  const auto plan = std::make_shared<Plan>(Plan{.map = std::move(map), .end = first});
  Hasher hasher;
  hasher.add(plan->map->digest);
  for (; plan->end < plan->map->layers.size(); ++plan->end) {
    const assets::MapLayer& layer = plan->map->layers[plan->end];
    const auto* const content = std::get_if<assets::MapLayer::Tiles>(&layer.content);
    if (content == nullptr) break;
    plan->add(layer, *content);
    hasher.add(layer.digest).add(content->cells->digest());
  }
  plan->digest = hasher.digest();
  plan_ = plan;
}

std::size_t TileLayers::end() const { return plan_->end; }

draw::Tiles TileLayers::at(double seconds, draw::Filter filter) const {
  return {std::make_shared<const Shown>(plan_, seconds), {plan_->bounds}, filter};
}

}  // namespace offstage::nodes
