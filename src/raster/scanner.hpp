#pragma once

#include <cstdint>
#include <vector>

#include "base/simd.hpp"
#include "raster/edge_list.hpp"
#include "raster/spans.hpp"
#include "raster/untangler.hpp"

namespace offstage::raster {

/// Adds each edge's signed area into cells, in whole numbers, and sums the cells along each row. That needs no sort,
/// and gives a row the same bytes whichever rows are scanned with it. Where two edges share a pixel and overlap, that
/// is inexact, so edges that may tangle are untangled first. For one thread at a time.
class Scanner {
 public:
  explicit Scanner(Simd simd = best_simd()) : simd_(simd) {}

  /// `width` is the mask's. The spans count from its corner.
  void scan(const EdgeList& edges, int width, Rows rows, Spans& spans);

 private:
  Simd simd_;
  Untangler untangler_;
  std::vector<std::uint32_t> cells_;  ///< Zero between scans, as the marks are.
  std::vector<std::uint8_t> marks_;   ///< For each group of cells, whether an edge has touched it.
};

}  // namespace offstage::raster
