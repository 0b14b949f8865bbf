#pragma once

#include <span>

#include "scene/evaluate/painter.hpp"
#include "text/block.hpp"

namespace offstage::nodes {

/// Draws glyphs that are pictures, multiplied by `paint`.
void paint_text_pictures(scene::Painter& painter, std::span<const text::Block::Picture> glyphs,
                         const draw::Paint& paint, draw::Filter filter);

/// They keep their own colours. A `paint` of one colour is the `currentColor` of those that are SVG.
void paint_emoji(scene::Painter& painter, std::span<const text::Block::Picture> glyphs, const draw::Paint& paint);

}  // namespace offstage::nodes
