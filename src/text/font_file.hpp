#pragma once

#include "base/bytes.hpp"
#include "text/font.hpp"

namespace offstage::text {

/// The fonts in a TrueType or OpenType file or collection, in its order. A file that is damaged or cannot be drawn is
/// bad input; the caller adds its name.
Fonts read_fonts(ByteView file, const Digest& digest);

/// DejaVu Sans: regular, bold and their obliques.
Fonts read_built_in_fonts();

/// Ahead of need. A failure comes again when the shaper is used.
void try_opening_shaper() noexcept;

}  // namespace offstage::text
