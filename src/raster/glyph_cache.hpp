#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "geometry/glyph_run.hpp"
#include "raster/outliner.hpp"
#include "raster/scanner.hpp"

namespace offstage::raster {

/// A glyph's coverage, and where it lies from the corner of its run's mask.
struct PlacedMask {
  PixelRect area;
  const std::uint8_t* levels = nullptr;  ///< Each row is followed by at least a group of zeros.
  int stride = 0;
};

/// A rectangle outside which the filled or stroked run covers nothing.
Rect bounds(const GlyphRun& run, const std::optional<GlyphStroke>& stroke, const Affine& transform);

/// Keeps the masks of small glyphs, filled or stroked, at 4 × 4 positions within a pixel. Which position a glyph takes
/// follows from its place alone, so the cache changes no pixel. For one thread at a time.
class GlyphCache {
 public:
  explicit GlyphCache(Simd simd = best_simd()) : scanner_(simd) {}

  /// Whether the run's glyphs are small enough, and its stroke is solid. Others are drawn as one path.
  static bool takes(const GlyphRun& run, const std::optional<GlyphStroke>& stroke, const Affine& to_pixels);
  /// The pixels of `within` that its masks may reach.
  static PixelRect area_of(const GlyphRun& run, const std::optional<GlyphStroke>& stroke, const Affine& to_pixels,
                           const PixelRect& within);

  /// The masks that meet `area`. They last until `trim`.
  std::vector<PlacedMask> place(const GlyphRun& run, const std::optional<GlyphStroke>& stroke, const Affine& to_pixels,
                                const PixelRect& area);

  bool is_full() const;
  /// Forgets all, if it is full.
  void trim();

 private:
  struct Mask {
    PixelRect area;  ///< From the pixel that holds the glyph's origin.
    int stride = 0;
    std::vector<std::uint8_t> levels;
  };

  Mask filled(const GlyphRun::Glyph& glyph, const Affine& to_pixels);
  /// `key` stands for the glyphs, and the pen is in ems.
  Mask stroked(std::span<const GlyphRun::Placed> glyphs, const Digest& key, const Pen& pen, const Affine& to_pixels);
  /// The edges lie in `area`.
  Mask scanned(const EdgeList& edges, const PixelRect& area);

  std::unordered_map<Digest, Mask> masks_;
  std::unordered_map<Digest, Path> silhouettes_;
  std::size_t bytes_ = 0;
  Outliner outliner_;
  Scanner scanner_;
  Spans spans_;
};

/// Joins the masks, so that glyphs that touch have no seam, and those that overlap are not painted twice.
void compose_glyphs(std::span<const PlacedMask> masks, bool are_strokes, int width, Rows rows, Spans& spans);

}  // namespace offstage::raster
