#pragma once

#include <span>
#include <vector>

#include "raster/glyph_cache.hpp"
#include "raster/outliner.hpp"
#include "raster/scanner.hpp"
#include "render/coverage/coverage.hpp"

namespace offstage::render {

/// What is worked out once for a coverage, before any of its rows.
struct Geometry {
  raster::EdgeList edges;
  std::vector<raster::PlacedMask> glyphs;
};

/// Turns coverage into spans, for either device. For one thread at a time.
class Rasterizer {
 public:
  explicit Rasterizer(Simd simd = best_simd()) : simd_(simd), scanner_(simd) {}

  /// A shape past a limit is bad input.
  raster::EdgeList edges_of(const Coverage::Outline& outline, const PixelRect& area);

  /// Some rows of any shape but a silhouette, without the gain. Rows and spans count from the corner of the coverage's
  /// area. They last until the next call.
  std::span<const raster::Span> spans_of(const Coverage& coverage, const Geometry& geometry, raster::Rows rows);

 private:
  void cut_to(const Polygon& polygon, const PixelRect& area);
  void invert(int width, raster::Rows rows);

  Simd simd_;
  raster::Outliner outliner_;
  raster::Scanner scanner_;
  raster::Spans spans_;
  std::vector<raster::Span> spare_;
};

/// The spans of a box's edges, as above.
void scan_box(const Coverage::BoxEdges& box, const PixelRect& area, raster::Rows rows, raster::Spans& spans, Simd simd);

}  // namespace offstage::render
