#pragma once

#include <algorithm>

#include "base/bytes.hpp"
#include "raster/outliner.hpp"
#include "raster/scanner.hpp"

namespace offstage::test {

/// A byte for each pixel of `area`, scanned `band` rows at a time.
inline Bytes mask_of(const Path& path, const std::variant<FillRule, Pen>& style, const Affine& to_pixels,
                     const PixelRect& area, int band = 64, Simd simd = best_simd()) {
  const raster::EdgeList edges = raster::Outliner().edges(path, style, to_pixels, area);
  Bytes mask(static_cast<std::size_t>(area.size().area()));
  raster::Scanner scanner(simd);
  raster::Spans spans;
  for (int top = 0; top < area.height; top += band) {
    scanner.scan(edges, area.width, {top, std::min(top + band, area.height)}, spans);
    for (const raster::Span& span : spans.list) span.copy_to(&mask[span.y * area.width + span.x]);
  }
  return mask;
}

}  // namespace offstage::test
