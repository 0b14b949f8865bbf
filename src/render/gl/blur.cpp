#include "render/gl/blur.hpp"

#include <cmath>
#include <utility>

#include "render/pixels.hpp"

namespace offstage::render::opengl {
namespace {

/// Below this no neighbour counts.
constexpr double min_sigma = 0.2;
/// Above this, it blurs at half the size.
constexpr double max_direct_sigma = 8;
/// Pixels kept round a shrunken surface, so that its outermost hold the true edge and nothing else.
constexpr double shrunken_border = 1;

class AxisBlur {
 public:
  AxisBlur(image::BlurEdge edge, SurfacePool& scratch, DrawBatch& batch)
      : edge_(edge), scratch_(scratch), batch_(batch) {}

  Surface along(Surface surface, Vec2 axis, double sigma) const {
    if (sigma < min_sigma) return surface;
    const PixelRect area = surface.area;
    const Vec2 two = Vec2{1, 1} + axis;
    double factor = 1;
    Vec2 scale{1, 1};
    for (; sigma / factor > max_direct_sigma; factor *= 2) {
      const Rect half = Affine::scaling(Vec2{1, 1} / two).bounds(surface.area.rect()).grown(axis * shrunken_border);
      surface = filled(reading(surface, Affine::scaling(two)), pixels_touched(half, all_pixels));
      scale = scale / two;
    }
    // Shrinking and enlarging have blurred it a little already.
    const double done = factor > 1 ? (factor * factor - 1) / 12 + factor * factor / 6 : 0;
    const double rest = std::sqrt(sigma * sigma - done) / factor;
    const double reach = surface.texture->format() == Format::rgba8 ? 3.5 : 4.2;
    Shading weighted = reading(surface, {});
    weighted.features |= feature::gaussian;
    weighted.uniforms.values[0] = {static_cast<float>(axis.x), static_cast<float>(axis.y),
                                   static_cast<float>(-0.5 / (rest * rest)),
                                   static_cast<float>(std::ceil(reach * rest))};
    surface = filled(weighted, surface.area);
    return factor > 1 ? filled(reading(surface, Affine::scaling(scale)), area) : surface;
  }

 private:
  /// One lookup between two texels is their mean.
  Shading reading(const Surface& surface, const Affine& to_source) const {
    Sampled source = sampled(surface, to_source);
    source.spread = {};
    if (edge_ == image::BlurEdge::transparent) source.wrap = draw::Wrap::transparent;
    return shading_of(source);
  }

  Surface filled(const Shading& shading, const PixelRect& area) const {
    Surface result = scratch_.take(area, shading.uniforms.source.texture->format());
    batch_.add(result, shading, {Polygon(area.rect())}, draw::Blend::replace());
    return result;
  }

  image::BlurEdge edge_;
  SurfacePool& scratch_;
  DrawBatch& batch_;
};

}  // namespace

Surface blurred(const Surface& surface, Vec2 sigma, image::BlurEdge edge, SurfacePool& scratch, DrawBatch& batch) {
  const AxisBlur blur(edge, scratch, batch);
  return blur.along(blur.along(surface, {1, 0}, sigma.x), {0, 1}, sigma.y);
}

}  // namespace offstage::render::opengl
