#include "render/spread.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "render/pixels.hpp"

// Growing along each side of a polygon in turn grows by the whole polygon. This one has up to sixteen sides.
namespace offstage::render {
namespace {

constexpr draw::ColorMatrix inverted_alpha{{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -1, 1}};

/// Each pixel becomes the greatest of itself and those `offset` to either side.
void take_neighbours(Graphics& graphics, Surface& surface, Vec2 offset) {
  const Surface before = graphics.copy(surface, surface.area);
  for (const Vec2 shift : {offset, -offset}) {
    Sampled neighbours = sampled(before, Affine::translation(shift));
    neighbours.wrap = draw::Wrap::transparent;
    neighbours.opaque = false;
    graphics.fill(surface, {std::move(neighbours), {surface.area}, {.mode = draw::BlendMode::max}});
  }
}

/// Each round triples the reach.
void grow_along(Graphics& graphics, Surface& surface, Vec2 step, double count) {
  for (double done = 0; done < count - negligible;) {
    const double more = count - done < 1 ? count - done : std::min(2 * done + 1, std::floor(count - done));
    take_neighbours(graphics, surface, step * more);
    done += more;
  }
}

void grow(Graphics& graphics, Surface& surface, Vec2 radii) {
  const double radius = std::min(radii.x, radii.y);
  const double knight_moves = std::floor(0.089 * radius);
  // The steps along the axes must fill the gaps between the others.
  const double spare = std::floor((radius - 6 * knight_moves - 1) / 2);
  const double diagonals =
      std::max(0.0, std::min(std::round((1 - std::numbers::sqrt2 / 2) * radius) - 2 * knight_moves, spare));
  for (const Vec2 step : {Vec2{2, 1}, Vec2{2, -1}, Vec2{1, 2}, Vec2{1, -2}})
    grow_along(graphics, surface, step, knight_moves);
  for (const Vec2 step : {Vec2{1, 1}, Vec2{1, -1}}) grow_along(graphics, surface, step, diagonals);
  const double slanted = 6 * knight_moves + 2 * diagonals;
  grow_along(graphics, surface, {1, 0}, radii.x - slanted);
  grow_along(graphics, surface, {0, 1}, radii.y - slanted);
}

}  // namespace

Surface spread_alpha(Graphics& graphics, const Surface& surface, Vec2 radii) {
  if (surface.area.empty()) return surface;
  if (radii.x >= 0) {
    Surface grown = graphics.copy(surface, surface.area);
    grow(graphics, grown, radii);
    return grown;
  }
  Surface outside = graphics.filled(Recolored{sampled(surface), inverted_alpha}, surface.area);
  grow(graphics, outside, -radii);
  return graphics.filled(Recolored{sampled(outside), inverted_alpha}, surface.area);
}

}  // namespace offstage::render
