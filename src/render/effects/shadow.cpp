#include <utility>

#include "render/effects/effects.hpp"
#include "render/effects/spread.hpp"
#include "render/pixels.hpp"

namespace offstage::render {
namespace {

using draw::Blend;
using draw::Factor;

/// The shadow's colour, from the alpha that casts it.
Recolored shadow_shade(const draw::Shadow& shadow, const Surface& caster, const Affine& to_caster) {
  const auto [red, green, blue, alpha] = shadow.color;
  return {sampled(caster, to_caster),
          {{0,
            0,
            0,
            0,
            red,
            0,
            0,
            0,
            0,
            green,
            0,
            0,
            0,
            0,
            blue,
            0,
            0,
            0,
            shadow.inner ? -alpha : alpha,
            shadow.inner ? alpha : 0}}};
}

}  // namespace

Surface Effects::apply(const draw::Shadow& shadow, const Request& request) const {
  if (shadow.color.alpha <= 0) return run(request.before, request.view, request.area);
  const Affine& to_pixels = request.owner.to_pixels;
  const Vec2 offset = to_pixels.offset(shadow.offset);
  const Vec2 sigma = pixel_sigma({shadow.sigma, shadow.sigma}, to_pixels);
  const Vec2 reach = pixel_sigma({shadow.spread, shadow.spread}, to_pixels);
  const Rect shown = request.area.rect().moved(-offset);
  const Rect cast =
      intersection(read_by_blur(request.area, sigma).grown(reach).moved(-offset), input_bounds(request).grown(reach));
  if (cast.empty() && !shadow.inner) return run(request.before, request.view, request.area);

  const Blend blend = shadow.inner ? Blend{Factor::dst_alpha, Factor::one_minus_src_alpha}
                                   : Blend{Factor::one_minus_dst_alpha, Factor::one};
  const Rect both = hull(cast, request.area.rect());
  const bool fits = shadow.spread != 0 || is_separable({shadow.sigma, shadow.sigma}, to_pixels);
  if (fits && !is_excessive(hull(both, shown), request.area)) {
    // The content is drawn once, for itself and for its shadow.
    Surface content = input(request, pixels_touched(both, all_pixels));
    const Surface caster =
        spread(shadow, request, graphics_.copy(content, pixels_touched(hull(cast, shown), all_pixels)));
    const Surface blurred = graphics_.blurred(caster, sigma, image::BlurEdge::transparent);
    graphics_.fill(content, {shadow_shade(shadow, blurred, Affine::translation(-offset)), {request.area}, blend});
    return content;
  }

  const Affine shift = Affine::translation(offset);
  const PixelMap shifted{shift * to_pixels, request.owner.to_item * Affine::translation(-offset)};
  const Request moved{request.before, shift * request.view, shifted, request.area};
  Surface blurred;
  if (shadow.spread == 0) {
    blurred = apply(draw::Blur{{shadow.sigma, shadow.sigma}}, moved);
  } else {
    const Surface caster = input(moved, pixels_touched(hull(cast.moved(offset), request.area.rect()), all_pixels));
    blurred = graphics_.blurred(spread(shadow, moved, caster), sigma, image::BlurEdge::transparent);
  }
  Surface content = input(request, request.area);
  graphics_.fill(content, {shadow_shade(shadow, graphics_.fitted(blurred, request.area), {}), {request.area}, blend});
  return content;
}

Surface Effects::spread(const draw::Shadow& shadow, const Request& request, Surface caster) const {
  if (shadow.spread == 0) return caster;
  // An inner shadow spreads inwards.
  const double growth = shadow.inner ? -shadow.spread : shadow.spread;
  const Vec2 radii = pixel_sigma({growth, growth}, request.owner.to_pixels);
  Surface grown = spread_alpha(graphics_, caster, growth > 0 ? radii : -radii);
  if (growth < 0 || !request.before.empty()) return grown;
  if (const Surface corners = input_.square_corners(growth, request.view, grown.area); !corners.area.empty()) {
    graphics_.fill(grown, {sampled(corners), {corners.area}, {.mode = draw::BlendMode::max}});
  }
  return grown;
}

}  // namespace offstage::render
