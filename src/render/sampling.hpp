#pragma once

#include "render/patch.hpp"

namespace offstage::render {

/// Part of a texture, to be shown.
struct Texels {
  const Texture* texture = nullptr;
  PixelRect region;
  bool opaque = false;
};

/// Shows `texels`, clamped to their region. `to_texels` takes a pixel into the texture, and reduces by at most 2.
Fill fill_from(const Texels& texels, const Affine& to_texels, const Color& tint, draw::Filter filter);

/// Shows a surface that is not empty, clamped to its area. `to_source` takes a pixel to one of the surface's.
Fill fill_from(const Surface& source, const Affine& to_source = {}, const Color& tint = Color::white());

/// `to_uv`, less the whole tiles that lie before `near`, which floats could not hold.
Affine near_first_tile(Affine to_uv, draw::Wrap wrap, Vec2 near);

/// Makes each lookup span a pixel that is `step` texels across.
void spread_lookups(Fill& fill, Vec2 step);

}  // namespace offstage::render
