#pragma once

#include <span>

#include "nodes/text/text_style.hpp"
#include "text/block.hpp"

namespace offstage::nodes {

/// Highlights, and underlines over them.
void paint_marks_behind(scene::Painter& painter, const text::Block& block, std::span<const StyledSpan> spans);
void paint_strikes(scene::Painter& painter, const text::Block& block, std::span<const StyledSpan> spans);

}  // namespace offstage::nodes
