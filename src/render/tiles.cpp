#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "base/limits.hpp"
#include "draw/mosaic.hpp"
#include "render/pixels.hpp"
#include "render/primitives.hpp"

// Tiles that were each filtered by themselves would show their joints. So they are first blitted edge to edge on a grid
// of whole pixels, and that is then sampled as one picture.
namespace offstage::render {
namespace {

/// The most pixels that are blitted at once.
constexpr double max_blitted_pixels = 1 << 21;
/// A reduced pixel is the mean of this many samples along a side, and more are not worth their time.
constexpr int max_tile_samples = 4;
/// Looking at a cell takes about as long as painting these.
constexpr double pixels_for_cell = 32;

/// One axis of the grid that a mosaic is sampled from.
struct TileAxis {
  double size = 1;   ///< In pixels, across all of the mosaic.
  int samples = 1;   ///< That are blitted for each of those pixels.
  double nudge = 0;  ///< Keeps samples off the joints, which mirrored tiles would settle differently.

  /// A pixel of the canvas spans `step` of the mosaic's `side`.
  static TileAxis of(double side, double step, const draw::Tiles& tiles) {
    const double full = side * tiles.mosaic->density();
    double reduction = 1;
    while (step * tiles.mosaic->density() > 2 * reduction - negligible && reduction < full) reduction *= 2;
    const double samples = tiles.filter == draw::Filter::linear ? std::min<double>(reduction, max_tile_samples) : 1;
    return {std::ceil(full / reduction), static_cast<int>(samples), reduction > samples ? 0.25 : 0};
  }
};

/// Upright, a tile covers the pixels whose centres it holds. Turned, it does too: a soft edge would be a seam.
Coverage coverage_of_tile(const Rect& own, const PixelMap& map, const PixelRect& within) {
  const Rect bounds = map.to_pixels.bounds(own);
  if (map.to_pixels.keeps_axes()) return {pixels_centred(bounds, within)};
  Coverage coverage{pixels_touched(bounds, within)};
  Polygon& cut = coverage.cut.emplace(coverage.area.rect());
  for (const HalfPlane& edge : map.edges(own)) cut.cut(edge);
  return cut.empty() ? Coverage{} : coverage;
}

void blit_tiles(Tools& tools, const draw::Mosaic& mosaic, const PixelMap& map, Surface& surface,
                const PixelRect& area) {
  const Rect window = map.to_item.bounds(area.rect());
  tools.graphics.charge(mosaic.cells_near(window) * pixels_for_cell);
  std::unordered_map<const image::Picture*, Sampled> sheets;
  mosaic.visit(window, [&](const draw::Mosaic::Tile& tile) {
    const Affine to_pixels = map.to_pixels * tile.transform;
    const Rect own = PixelRect::of(tile.region.size()).rect();
    if (to_pixels.keeps_axes() && pixels_centred(to_pixels.bounds(own), area).empty()) return;
    const std::optional<PixelMap> own_map = PixelMap::of(to_pixels);
    if (!own_map) return;
    const auto [sheet, is_new] = sheets.try_emplace(tile.picture.get());
    if (is_new) {
      const draw::Source whole{tile.picture, PixelRect::of(tile.picture->size), draw::Filter::nearest};
      sheet->second = tools.pictures.sampled(whole, {}, Color::white(), {});
    }
    Sampled shade = sheet->second;
    shade.region = tile.region;
    shade.tint = premultiplied(tile.tint);
    tools.graphics.fill(surface, {mapped(std::move(shade), own_map->to_item), coverage_of_tile(own, *own_map, area)});
  });
}

/// `part` of the grid, with its corner at the origin.
Surface blitted_part(Tools& tools, const draw::Tiles& tiles, TileAxis across, TileAxis down, const Rect& part) {
  PixelSize samples{across.samples, down.samples};
  const auto area = [&] {
    return PixelRect{0, 0, static_cast<int>(part.width()) * samples.width,
                     static_cast<int>(part.height()) * samples.height};
  };
  const Affine to_grid = between(tiles.shape.rect.moved(-Vec2{across.nudge, down.nudge} / tiles.mosaic->density()),
                                 Rect::of(-part.origin(), {across.size, down.size}));
  Surface surface = tools.graphics.cleared(area());
  if (const auto map = PixelMap::of(Affine::scaling(samples.vec()) * to_grid))
    blit_tiles(tools, *tiles.mosaic, *map, surface, area());
  while (samples.area() > 1 && !surface.blank) {
    samples = {(samples.width + 1) / 2, (samples.height + 1) / 2};
    Sampled halved = sampled(surface, between(area().rect(), surface.area.rect()));
    halved.spread = {};  // One lookup amid four texels is their mean already.
    surface = tools.graphics.filled(std::move(halved), area());
  }
  return samples.area() > 1 ? tools.graphics.cleared({0, 0, 1, 1}) : surface;
}

}  // namespace

void Primitive::draw(const draw::Tiles& tiles) const {
  const PixelRect area = coverage_of_sprite(tiles.shape, map_, canvas_.clip).area;
  if (area.empty()) return;
  const bool is_plain = item_.tint == Color::white() && item_.blend == draw::Blend::normal() && !canvas_.silhouette;
  const bool needs_filter = tiles.filter == draw::Filter::linear && tiles.mosaic->density() > 1;
  if (is_plain && !needs_filter && is_whole_shift(map_.to_pixels))
    return blit_tiles(tools_, *tiles.mosaic, map_, canvas_.surface, area);
  draw_tiles_in(tiles, area);
}

void Primitive::draw_tiles_in(const draw::Tiles& tiles, const PixelRect& area) const {
  Coverage coverage = coverage_of_sprite(tiles.shape, map_, area);
  if (coverage.area.empty()) return;
  const Vec2 step = rates(map_.to_item);
  const TileAxis across = TileAxis::of(tiles.shape.rect.width(), step.x, tiles);
  const TileAxis down = TileAxis::of(tiles.shape.rect.height(), step.y, tiles);
  const Rect grid{0, 0, across.size, down.size};
  const Affine to_grid = between(tiles.shape.rect, grid) * map_.to_item;
  constexpr double lookup_reach = 2;
  const Rect seen = to_grid.bounds(area.rect()).grown({lookup_reach, lookup_reach});
  const Rect part =
      intersection({std::floor(seen.left), std::floor(seen.top), std::ceil(seen.right), std::ceil(seen.bottom)}, grid);
  if (part.empty()) return;

  const Vec2 blitted = part.size() * PixelSize{across.samples, down.samples}.vec();
  const bool is_too_large = blitted.x * blitted.y > max_blitted_pixels || std::max(blitted.x, blitted.y) > limits::side;
  if (is_too_large && area.size().area() > 1) {
    const PixelSize half{area.width > area.height ? area.width / 2 : 0, area.width > area.height ? 0 : area.height / 2};
    draw_tiles_in(
        tiles, {area.x, area.y, half.width > 0 ? half.width : area.width, half.height > 0 ? half.height : area.height});
    draw_tiles_in(tiles,
                  {area.x + half.width, area.y + half.height, area.width - half.width, area.height - half.height});
    return;
  }
  const Surface surface = blitted_part(tools_, tiles, across, down, part);
  Sampled shade = sampled(surface, {}, item_.tint);
  shade.filter = tiles.filter;
  submit(mapped(std::move(shade), Affine::translation(-part.origin()) * to_grid), std::move(coverage));
}

}  // namespace offstage::render
