#pragma once

#include <string>
#include <vector>

#include "text/text.hpp"

namespace offstage::text {

/// The characters of a span that its named fonts fail to draw, in order.
struct FontGaps {
  std::u32string missing;   ///< No font draws them.
  std::u32string borrowed;  ///< The built-in font draws them, where the named ones were meant to.
};

/// One for each span.
std::vector<FontGaps> find_gaps(const Text& text);

/// The faces that a span is meant to be set in: without the built-in ones, if those only fill gaps.
std::span<const std::shared_ptr<const Face>> intended_faces(const FaceList& list);

/// The fonts that a text's glyphs and the heights of its lines come from.
Fonts fonts_used(const Text& text);

SystemLibraries libraries_used(const Text& text);

}  // namespace offstage::text
