#include "render/sampling.hpp"

#include "render/pixels.hpp"

namespace offstage::render {

Fill fill_from(const Texels& texels, const Affine& to_texels, const Color& tint, draw::Filter filter) {
  const Affine to_unit = Affine::scaling(Vec2{1, 1} / texels.texture->size().vec());
  const Rect centres = texels.region.rect().grown({-0.5, -0.5});
  const Vec2 first = to_unit.point(centres.origin());
  const Vec2 last = to_unit.point({centres.right, centres.bottom});
  Fill fill{
      .features = feature::picture,
      .shading = {.source = {texels.texture, filter}},
      .color = premultiplied(tint),
      .to_uv = to_unit * to_texels,
      .region = {static_cast<float>(first.x), static_cast<float>(first.y), static_cast<float>(last.x),
                 static_cast<float>(last.y)},
      .opaque = texels.opaque && tint.alpha >= 1,
      .clamped = Fill::Clamped{texels.region, Affine::translation(-origin_of(texels.region)) * to_texels},
  };
  if (filter == draw::Filter::nearest) {
    // A pixel's centre may lie just between two texels, where rounding must not be left to choose.
    constexpr double nudge = 1.0 / 512;
    fill.to_uv.origin = fill.to_uv.origin + to_unit.offset({nudge, nudge});
  } else {
    spread_lookups(fill, rates(to_texels));
  }
  if (is_whole_shift(to_texels) && tint == Color::white()) fill.verbatim = {to_texels.origin, texels.region};
  return fill;
}

Fill fill_from(const Surface& source, const Affine& to_source, const Color& tint) {
  const Affine to_texels = Affine::translation(-origin_of(source.viewport)) * to_source;
  return fill_from({source.texture.get(), source.texels(source.area), source.opaque}, to_texels, tint,
                   is_whole_shift(to_texels) ? draw::Filter::nearest : draw::Filter::linear);
}

Affine near_first_tile(Affine to_uv, draw::Wrap wrap, Vec2 near) {
  if (wrap != draw::Wrap::repeat && wrap != draw::Wrap::mirror) return to_uv;
  const Vec2 pairs = to_uv.point(near) / 2;
  to_uv.origin = to_uv.origin - Vec2{std::floor(pairs.x), std::floor(pairs.y)} * 2;
  return to_uv;
}

void spread_lookups(Fill& fill, Vec2 step) {
  // A linear lookup spans one texel already.
  const Vec2 beyond{std::clamp(step.x - 1, 0.0, 1.0), std::clamp(step.y - 1, 0.0, 1.0)};
  if (std::max(beyond.x, beyond.y) < 0.02) return;
  const Vec2 spread = beyond / 2 / fill.shading.source.texture->size().vec();
  fill.features |= feature::spread;
  fill.spread = {static_cast<float>(spread.x), static_cast<float>(spread.y)};
}

}  // namespace offstage::render
