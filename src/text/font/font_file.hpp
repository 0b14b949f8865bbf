#pragma once

#include <array>

#include "base/bytes.hpp"
#include "text/font/font.hpp"

namespace offstage::text {

/// The fonts in a TrueType, OpenType or web font or collection, in its order. A file that is damaged or cannot be drawn
/// is bad input; the caller adds its name.
Fonts read_fonts(ByteView file, const Digest& digest);

/// Fails as that does, for a file that is no web font.
void check_plain_font(ByteView file);

/// Whether a file is sound, and is refused only because its colours are COLR version 1.
bool is_colr_1_font(ByteView file);

/// DejaVu Sans: regular, bold and their obliques.
Fonts read_built_in_fonts();
std::array<ByteView, 4> built_in_font_files();

}  // namespace offstage::text
