#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "raster/edge_list.hpp"
#include "raster/spans.hpp"

namespace offstage::raster {

/// Finds, a row at a time, the pieces of edges that have the shape on just one side. Their signed areas add up to its
/// coverage however its contours overlap or are wound. It sorts, so it is several times slower than adding every edge.
class Untangler {
 public:
  struct Piece {
    EdgeList::Point from;
    EdgeList::Point to;
  };

  void begin(const EdgeList& edges, Rows rows);
  /// Rows are asked for from the top. The result lasts until the next call.
  std::span<const Piece> border_in(int row);

 private:
  struct Edge {
    EdgeList::Point upper;
    EdgeList::Point lower;
    std::int64_t slope;
    int winding;
    std::uint32_t index;  ///< Settles ties, whichever rows are scanned together.

    std::int32_t x_at(std::int32_t y) const;
  };
  /// An edge's part in one strip of a row.
  struct Crossing {
    std::int32_t top_x;
    std::int32_t bottom_x;
    int winding;
    std::uint32_t index;
  };

  void cut_row(std::int32_t top);
  void add_strip(std::int32_t top, std::int32_t bottom);

  FillRule rule_ = FillRule::nonzero;
  std::vector<Edge> waiting_;  ///< The highest is last.
  std::vector<Edge> active_;
  std::vector<std::int32_t> cuts_;
  std::vector<Crossing> crossings_;
  std::vector<Piece> border_;
};

}  // namespace offstage::raster
