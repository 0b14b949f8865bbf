#pragma once

#include <span>
#include <vector>

#include "geometry/glyph_run.hpp"

// A silhouette is the border of what glyphs fill, to be stroked. It leaves out the contours that lie inside ink, which
// variable fonts and joined scripts are full of. Glyphs that are piled too deeply to untangle keep all their contours.
namespace offstage {

/// Glyphs whose bounds touch, from the left.
struct Clump {
  std::vector<GlyphRun::Placed> glyphs;  ///< From `at`.
  Vec2 at;                               ///< In ems.
  Rect bounds;                           ///< From `at`.
  Digest key;                            ///< Equal keys mean equal silhouettes.
};

std::vector<Clump> clumps_of(const GlyphRun& run);

/// In ems.
Path silhouette(std::span<const GlyphRun::Placed> glyphs);
Path silhouette(const GlyphRun& run);

}  // namespace offstage
