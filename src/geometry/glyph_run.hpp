#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "base/digest.hpp"
#include "geometry/path.hpp"

namespace offstage {

/// One shape that is made of shared outlines, such as the glyphs of a line. It fills by the nonzero rule, so those
/// that touch have no seam.
class GlyphRun {
 public:
  /// In ems, from a point of its own.
  struct Glyph {
    std::shared_ptr<const Path> outline;
    Rect bounds;  ///< The outline's.
    Digest key;   ///< Equal keys mean equal outlines.
  };
  struct Placed {
    Glyph glyph;
    Vec2 at;  ///< In ems.
  };

  GlyphRun(std::vector<Placed> glyphs, const Affine& from_ems);

  std::span<const Placed> glyphs() const { return glyphs_; }
  const Affine& from_ems() const { return from_ems_; }
  /// Round every glyph, were each at the origin.
  const Rect& glyph_bounds() const { return glyph_bounds_; }
  const Digest& digest() const { return digest_; }
  /// The points of a path that would be about as much work.
  std::size_t weight_in_points() const { return 8 * glyphs_.size(); }

  /// As that of `joined()`.
  Rect bounds(const Affine& transform) const;
  Path joined() const;
  /// What a stroke of the run follows: its silhouette, which is worked out once.
  std::shared_ptr<const Path> border() const;

 private:
  std::vector<Placed> glyphs_;
  Affine from_ems_;
  Rect bounds_;  ///< In ems.
  Rect glyph_bounds_;
  Digest digest_;
  mutable std::once_flag has_border_;
  mutable std::shared_ptr<const Path> border_;
};

/// A line along the border of a run's ink.
struct GlyphStroke {
  Pen pen;
  /// An opaque fill is drawn over it. That hides where glyphs join, so each can be stroked by itself.
  bool is_under_fill = false;
};

}  // namespace offstage
