#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "geometry/glyph_run.hpp"

namespace offstage::raster {

/// A letter's outline in straight edges, in ems, and what is known of how it overlaps.
class FlatLetter {
 public:
  struct Edge {
    Vec2 from;
    Vec2 to;
  };

  /// It is true to the outline at up to `pixels_to_em`.
  FlatLetter(const GlyphRun::Glyph& glyph, double pixels_to_em);

  std::span<const Edge> edges() const { return edges_; }
  /// Whether every point inside it is wound round once, and all in one direction. Its coverage of a pixel is then
  /// the plain sum of its edges' areas.
  bool is_simple() const { return simple_; }
  /// Says yes when in doubt. `other` lies `shift` from it.
  bool may_overlap(const FlatLetter& other, Vec2 shift) const;
  std::size_t bytes() const { return sizeof *this + edges().size_bytes(); }

 private:
  void find_bands(const Rect& bounds);

  std::vector<Edge> edges_;
  bool simple_ = false;
  std::array<Rect, 12> bands_{};  ///< They hold all of it, and follow a slant or a kerned side.
};

}  // namespace offstage::raster
