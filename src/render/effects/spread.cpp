#include "render/effects/spread.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "render/pixels.hpp"

// Growing along each side of a polygon in turn grows by the whole polygon. This one has up to sixteen sides.
namespace offstage::render {
namespace {

constexpr draw::ColorMatrix inverted_alpha{{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -1, 1}};

/// Each pixel becomes the greatest of itself and those of `source` that lie `offset` to either side.
void take_neighbours(Graphics& graphics, Surface& surface, const Surface& source, Vec2 offset) {
  for (const Vec2 shift : {offset, -offset}) {
    Sampled neighbours = sampled(source, Affine::translation(shift));
    neighbours.wrap = draw::Wrap::transparent;
    neighbours.opaque = false;
    graphics.fill(surface, {std::move(neighbours), {surface.area}, {.mode = draw::BlendMode::max}});
  }
}

/// Each round triples the reach.
void grow_along(Graphics& graphics, Surface& surface, Vec2 step, double count) {
  for (double done = 0; done < count - negligible;) {
    const double more = count - done < 1 ? count - done : std::min(2 * done + 1, std::floor(count - done));
    take_neighbours(graphics, surface, graphics.copy(surface, surface.area), step * more);
    done += more;
  }
}

void grow_by_polygon(Graphics& graphics, Surface& surface, Vec2 radii) {
  const double radius = std::min(radii.x, radii.y);
  const double knight_moves = radius < 7 ? 0 : std::round(0.089 * radius);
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

/// A small polygon of whole steps is far from round, so it only fills the middle, and the rim is looked up point by
/// point.
Surface grown_by_ellipse(Graphics& graphics, const Surface& source, Vec2 radii) {
  constexpr double min_round_polygon = 10;
  Surface grown = graphics.copy(source, source.area);
  const double radius = std::max(radii.x, radii.y);
  if (radius >= min_round_polygon) {
    grow_by_polygon(graphics, grown, radii);
    return grown;
  }
  if (radius > 1) grow_by_polygon(graphics, grown, radii * std::max(std::numbers::sqrt2 / 2, 1 - 1 / radius));
  const int diameters = 2 * static_cast<int>(std::ceil(radius)) + 2;
  for (int i = 0; i < diameters; ++i)
    take_neighbours(graphics, grown, source, radii * direction(180.0 * i / diameters));
  return grown;
}

}  // namespace

Surface spread_alpha(Graphics& graphics, const Surface& surface, Vec2 radii) {
  if (surface.area.empty()) return surface;
  if (radii.x >= 0) return grown_by_ellipse(graphics, surface, radii);
  const Surface outside = graphics.filled(Recolored{sampled(surface), inverted_alpha}, surface.area);
  const Surface grown = grown_by_ellipse(graphics, outside, -radii);
  return graphics.filled(Recolored{sampled(grown), inverted_alpha}, surface.area);
}

}  // namespace offstage::render
