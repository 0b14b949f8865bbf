#include "render/shade.hpp"

#include <algorithm>

#include "base/overloaded.hpp"
#include "render/pixels.hpp"

namespace offstage::render {

bool is_opaque(const Shade& shade) {
  return std::visit(Overloaded{
                        [](const Solid& solid) { return solid.color[3] >= 1; },
                        [&](const Ramp& ramp) { return ramp.tint[3] >= 1 && draw::is_opaque(ramp.gradient); },
                        [](const Sampled& source) { return source.opaque && source.tint[3] >= 1; },
                        [](const auto&) { return false; },
                    },
                    shade);
}

Shade shade_of(const draw::Paint& paint, const Affine& to_item, const Color& tint) {
  if (const auto* color = std::get_if<Color>(&paint)) return Solid{premultiplied(*color * tint)};
  const auto& gradient = std::get<std::shared_ptr<const draw::Gradient>>(paint);
  if (gradient->stops.size() == 1) return Solid{premultiplied(gradient->stops[0].color * tint)};
  const Vec2 span = gradient->to - gradient->from;
  const Vec2 along = span / std::max(dot(span, span), 1e-300);
  const Affine to_unit = Affine{{along.x, -along.y}, {along.y, along.x}, {}} * Affine::translation(-gradient->from);
  Ramp ramp{gradient, to_unit * to_item, premultiplied(tint)};
  // Hard stops often pass through pixels' centres, and many stripes along, floats cannot tell on which side.
  if (gradient->kind == draw::Gradient::Kind::linear && gradient->spread != draw::Gradient::Spread::clamp)
    ramp.to_unit.origin.x += length({ramp.to_unit.x_axis.x, ramp.to_unit.y_axis.x}) / 256;
  return ramp;
}

Sampled mapped(Sampled source, const Affine& to_texels) {
  source.to_texels = to_texels;
  if (is_whole_shift(to_texels)) {
    source.to_texels = Affine::translation({std::round(to_texels.origin.x), std::round(to_texels.origin.y)});
    source.filter = draw::Filter::nearest;
  }
  if (source.filter == draw::Filter::linear) source.spread = spread_for(rates(to_texels));
  return source;
}

Sampled sampled(const Surface& source, const Affine& to_source, const Color& tint) {
  return mapped({.texture = source.texture,
                 .region = source.texels(source.area),
                 .tint = premultiplied(tint),
                 .opaque = source.opaque},
                Affine::translation(-origin_of(source.area)) * to_source);
}

Vec2 spread_for(Vec2 step) {
  // A linear lookup spans one texel already.
  const Vec2 beyond{std::clamp(step.x - 1, 0.0, 1.0), std::clamp(step.y - 1, 0.0, 1.0)};
  return std::max(beyond.x, beyond.y) < 0.02 ? Vec2{} : beyond / 2;
}

Affine near_first_tile(Affine to_uv, draw::Wrap wrap, Vec2 near) {
  if (wrap != draw::Wrap::repeat && wrap != draw::Wrap::mirror) return to_uv;
  const Vec2 pairs = to_uv.point(near) / 2;
  to_uv.origin = to_uv.origin - Vec2{std::floor(pairs.x), std::floor(pairs.y)} * 2;
  return to_uv;
}

}  // namespace offstage::render
