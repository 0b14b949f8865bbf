#include "nodes/text/text_pictures.hpp"

#include "image/drawing.hpp"

#include <algorithm>

namespace offstage::nodes {
namespace {

using GlyphPicture = text::Block::Picture;

draw::Sprite glyph_sprite(const GlyphPicture& glyph, draw::Filter filter) {
  return {{glyph.picture, glyph.region, filter}, {glyph.box}};
}

draw::Mesh glyph_mesh(const GlyphPicture& glyph, const Color& color, draw::Filter filter) {
  const auto [left, top, right, bottom] = glyph.box;
  return {{{{left, top}, {0, 0}, color},
           {{right, top}, {1, 0}, color},
           {{left, bottom}, {0, 1}, color},
           {{right, bottom}, {1, 1}, color}},
          {0, 1, 2, 2, 1, 3},
          draw::Source{glyph.picture, glyph.region, filter}};
}

/// The glyphs, and over them a rectangle that multiplies their colour and alpha.
draw::Layer painted_glyphs(const scene::Painter& painter, std::span<const GlyphPicture> glyphs,
                           const draw::Paint& paint, draw::Filter filter) {
  const Affine& world = painter.placement().world;
  draw::Layer layer;
  Rect ink;
  for (const GlyphPicture& glyph : glyphs) {
    layer.items.push_back({glyph_sprite(glyph, filter), world * painter.upright(glyph.box)});
    ink = hull(ink, glyph.box);
  }
  // The rectangle's own soft edge must lie clear of the glyphs.
  const double margin = std::min(ink.width(), ink.height());
  const Rect cover{ink.left - margin, ink.top - margin, ink.right + margin, ink.bottom + margin};
  layer.items.push_back(
      {draw::Box{{cover}, paint}, world, Color::white(), {draw::Factor::dst_color, draw::Factor::zero}});
  return layer;
}

}  // namespace

void paint_text_pictures(scene::Painter& painter, std::span<const GlyphPicture> glyphs, const draw::Paint& paint,
                         draw::Filter filter) {
  const Color* color = std::get_if<Color>(&paint);
  if (color != nullptr && *color == Color::white()) {
    for (const GlyphPicture& glyph : glyphs) painter.draw(glyph_sprite(glyph, filter), painter.upright(glyph.box));
  } else if (color != nullptr && painter.placement().world.keeps_axes()) {
    // A mesh takes a colour with no layer, but a turned one has hard edges.
    for (const GlyphPicture& glyph : glyphs)
      painter.draw(glyph_mesh(glyph, *color, filter), painter.upright(glyph.box));
  } else {
    painter.draw(painted_glyphs(painter, glyphs, paint, filter));
  }
}

void paint_emoji(scene::Painter& painter, std::span<const GlyphPicture> glyphs, const draw::Paint& paint) {
  const Color* color = std::get_if<Color>(&paint);
  for (GlyphPicture glyph : glyphs) {
    const image::Drawing* drawing = glyph.picture->drawing();
    if (drawing != nullptr && color != nullptr) glyph.picture = drawing->in_color(*color);
    painter.draw(glyph_sprite(glyph, draw::Filter::linear), painter.upright(glyph.box));
  }
}

}  // namespace offstage::nodes
