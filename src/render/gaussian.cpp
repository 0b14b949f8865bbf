#include "render/gaussian.hpp"

#include "render/pixels.hpp"
#include "render/sampling.hpp"

namespace offstage::render {
namespace {

/// Below this a blur changes no level.
constexpr double min_sigma = 0.05;
/// Above this, GL blurs at half the size.
constexpr double max_direct_sigma = 8;
/// Pixels kept round a shrunken surface, so that its outermost hold the true edge and nothing else.
constexpr double shrunken_border = 1;

}  // namespace

Surface Gaussian::blur(Surface surface, Vec2 sigma, image::BlurEdge edge) {
  const PixelRect area = surface.area;
  if (area.empty() || surface.blank || std::max(sigma.x, sigma.y) < min_sigma) return surface;
  const bool stays_opaque = surface.opaque && edge == image::BlurEdge::clamp;
  if (!painter_.uses_processor() || painter_.works_in_floats()) {
    // A transparent edge is a clamped one, once there is a transparent border to repeat.
    if (edge == image::BlurEdge::transparent) {
      surface = painter_.copy(surface, pixels_touched(area.rect().grown({1, 1}), all_pixels));
    }
    surface = blur_along(blur_along(std::move(surface), {1, 0}, sigma.x), {0, 1}, sigma.y);
    surface.area = area;
  } else {
    blurrer_.blur(painter_.pixels_to_change(surface), sigma, edge);
  }
  surface.opaque = stays_opaque;
  return surface;
}

Surface Gaussian::blur_along(Surface surface, Vec2 axis, double sigma) {
  if (sigma < min_sigma) return surface;
  const PixelRect area = surface.area;
  const Vec2 two = Vec2{1, 1} + axis;
  double factor = 1;
  Vec2 scale{1, 1};
  for (; sigma / factor > max_direct_sigma; factor *= 2) {
    const Rect half = Affine::scaling(Vec2{1, 1} / two).bounds(surface.area.rect()).grown(axis * shrunken_border);
    Fill halved = fill_from(surface, Affine::scaling(two));
    halved.features = feature::picture;  // One lookup between two texels is their mean.
    surface = painter_.filled(halved, pixels_touched(half, all_pixels));
    scale = scale / two;
  }
  // Shrinking and enlarging have blurred it a little already.
  const double done = factor > 1 ? (factor * factor - 1) / 12 + factor * factor / 6 : 0;
  const double rest = std::sqrt(sigma * sigma - done) / factor;
  const Vec2 step = axis / surface.texture->size().vec();
  Fill weighted = fill_from(surface);
  weighted.features = feature::gaussian;
  weighted.verbatim.reset();
  weighted.shading.values[0] = {static_cast<float>(step.x), static_cast<float>(step.y),
                                static_cast<float>(-0.5 / (rest * rest)), static_cast<float>(std::ceil(3.5 * rest))};
  surface = painter_.filled(weighted, surface.area);
  return factor > 1 ? painter_.filled(fill_from(surface, Affine::scaling(scale)), area) : surface;
}

}  // namespace offstage::render
