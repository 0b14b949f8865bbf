#pragma once

#include <span>

#include "scene/evaluate/painter.hpp"
#include "text/block.hpp"

namespace offstage::nodes {

/// Draws glyphs that are pictures, multiplied by `paint`.
void paint_text_pictures(scene::Painter& painter, std::span<const text::Block::Picture> glyphs,
                         const draw::Paint& paint);

}  // namespace offstage::nodes
