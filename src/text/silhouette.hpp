#pragma once

#include "geometry/glyph_run.hpp"

namespace offstage::text {

/// The border of what a run fills, to be stroked. It leaves out the contours that lie inside ink, which variable
/// fonts and joined scripts are full of. Glyphs that are piled too deeply to untangle keep all their contours.
Path silhouette(const GlyphRun& run);

}  // namespace offstage::text
