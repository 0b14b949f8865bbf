#include <algorithm>
#include <bit>
#include <cstddef>
#include <utility>

#include "base/highway.hpp"
#include "raster/scanner.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "raster/scanner_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace offstage::raster::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Point = EdgeList::Point;

constexpr int fraction_bits = EdgeList::fraction_bits;
constexpr int one = EdgeList::one;
constexpr int whole_pixel = one * one;
constexpr int group = Spans::group;
constexpr int groups_in_word = 64;

/// The cells of some rows. Each holds how much more of its pixel is covered than of the one to its left.
struct Grid {
  std::uint32_t* cells;
  std::size_t stride;
  std::uint64_t* marks;
  std::size_t words;  ///< Of marks, in a row.
};

HWY_INLINE void mark(std::uint64_t* marks, unsigned cell) {
  marks[cell / group / groups_in_word] |= std::uint64_t{1} << (cell / group % groups_in_word);
}

/// The part of an edge in one row. `height` is signed by its direction.
HWY_INLINE void add_crossing(std::uint32_t* cells, std::uint64_t* marks, int left, int right, int height) {
  const auto add = [&](int cell, int area) { cells[cell] += static_cast<std::uint32_t>(area); };
  const int first = left >> fraction_bits;
  const int last = right >> fraction_bits;
  const int total = height * one;
  mark(marks, first);
  mark(marks, last + 1);
  if (first == last) {
    const int beyond = height * (left + right - 2 * one * first) / 2;
    add(first, total - beyond);
    add(first + 1, beyond);
    return;
  }
  const float rise = static_cast<float>(height) / static_cast<float>(right - left);
  const auto head = static_cast<float>((first + 1) * one - left);
  const auto tail = static_cast<float>(right - last * one);
  int so_far = static_cast<int>(0.5F * head * head * rise);
  add(first, so_far);
  for (int cell = first + 1; cell < last; ++cell) {
    const int to_centre = cell * one + one / 2 - left;
    const int area = static_cast<int>(static_cast<float>(to_centre) * rise * one);
    add(cell, area - std::exchange(so_far, area));
    if (cell % group == 0) mark(marks, cell);
  }
  mark(marks, last);
  const int beyond = static_cast<int>(0.5F * tail * tail * rise);
  add(last, total - beyond - so_far);
  add(last + 1, beyond);
}

/// `top` and `bottom` are those of the grid, in fixed point.
HWY_INLINE void add_edge(const Grid& grid, Point from, Point to, int top, int bottom) {
  const int sign = from.y < to.y ? 1 : -1;
  const Point upper = from.y < to.y ? from : to;
  const Point lower = from.y < to.y ? to : from;
  int y = std::max(upper.y, top);
  const int end = std::min(lower.y, bottom);
  if (y >= end) return;
  const std::int64_t slope = EdgeList::slope_of(upper, lower);
  const auto x_at = [&](int at) { return EdgeList::x_along(upper, slope, at); };
  const auto row = static_cast<std::size_t>((y - top) >> fraction_bits);
  std::uint32_t* cells = grid.cells + row * grid.stride;
  std::uint64_t* marks = grid.marks + row * grid.words;
  for (int x = x_at(y); y < end; cells += grid.stride, marks += grid.words) {
    const int next_y = std::min((y | (one - 1)) + 1, end);
    const int next_x = x_at(next_y);
    add_crossing(cells, marks, std::min(x, next_x), std::max(x, next_x), sign * (next_y - y));
    x = next_x;
    y = next_y;
  }
}

using Sums = hn::Full128<std::int32_t>;
using SumVector = hn::Vec<Sums>;

HWY_INLINE SumVector levels_of(SumVector sums, bool is_evenodd) {
  const Sums d;
  const SumVector whole = hn::Set(d, whole_pixel);
  const SumVector area =
      is_evenodd ? whole - hn::Abs((sums & hn::Set(d, 2 * whole_pixel - 1)) - whole) : hn::Min(hn::Abs(sums), whole);
  // A little over a half is added, so that the rounding of the edges does not decide a tie.
  return hn::ShiftRight<2 * fraction_bits>(hn::ShiftLeft<8>(area) - area +
                                           hn::Set(d, whole_pixel / 2 + whole_pixel / 256));
}

/// Sums one group of cells into levels and clears it. `sum` is in every lane, and runs on from group to group.
HWY_INLINE void resolve_group(std::uint32_t* cells, std::uint8_t* levels, SumVector& sum, bool is_evenodd) {
  const Sums d;
  const hn::RebindToUnsigned<Sums> unsigned_d;
  const hn::Rebind<std::uint8_t, Sums> byte_d;
  HWY_UNROLL(4)
  for (int i = 0; i < group; i += 4) {
    SumVector sums = hn::BitCast(d, hn::LoadU(unsigned_d, cells + i));
    hn::StoreU(hn::Zero(unsigned_d), unsigned_d, cells + i);
    sums = sums + hn::ShiftLeftLanes<1>(d, sums);
    sums = sums + hn::ShiftLeftLanes<2>(d, sums);
    hn::StoreU(hn::U8FromU32(hn::BitCast(unsigned_d, levels_of(sums + sum, is_evenodd))), byte_d, levels + i);
    sum = sum + hn::Broadcast<3>(sums);
  }
}

/// Touched groups become levels, and the gaps between them spans of one level.
HWY_INLINE void resolve_row(const Grid& grid, int row, int y, int width, bool is_evenodd, Spans& spans) {
  std::uint32_t* const cells = grid.cells + static_cast<std::size_t>(row) * grid.stride;
  std::uint8_t* const levels = spans.levels.data() + static_cast<std::size_t>(row) * grid.stride;
  SumVector sum = hn::Zero(Sums());
  int done = 0;
  for (std::size_t word = 0; word < grid.words; ++word) {
    std::uint64_t marks = std::exchange(grid.marks[static_cast<std::size_t>(row) * grid.words + word], 0);
    while (marks != 0) {
      const int skipped = std::countr_zero(marks);
      const int start = (static_cast<int>(word) * groups_in_word + skipped) * group;
      const int end = start + std::countr_one(marks >> skipped) * group;
      marks &= marks + (std::uint64_t{1} << skipped);
      if (start > done && done < width && hn::GetLane(sum) != 0) {
        const auto level = static_cast<std::uint8_t>(hn::GetLane(levels_of(sum, is_evenodd)));
        if (level != 0) spans.list.push_back({done, y, std::min(start, width) - done, level});
      }
      for (int x = start; x < end; x += group) resolve_group(cells + x, levels + x, sum, is_evenodd);
      if (start < width) spans.list.push_back({start, y, std::min(end, width) - start, 0, levels + start});
      done = end;
    }
  }
}

}  // namespace

HWY_FLATTEN void scan_rows(const EdgeList& edges, int width, Rows rows, Untangler& untangler,
                           std::vector<std::uint32_t>& cells, std::vector<std::uint64_t>& marks, Spans& spans) {
  const std::size_t stride = spans.reset(width, rows.count());
  const std::size_t words = stride / group / groups_in_word + 1;
  cells.resize(std::max(cells.size(), stride * rows.count()));
  marks.resize(std::max(marks.size(), words * rows.count()));
  spans.list.reserve(static_cast<std::size_t>(rows.count()) *
                     (stride / group + 1));  // Cells must be left zero, so this cannot wait.
  const Grid grid{cells.data(), stride, marks.data(), words};
  const int top = rows.top * one;
  const int bottom = rows.bottom * one;
  if (edges.may_tangle()) {
    for (int row = 0; row < rows.count(); ++row) {
      for (const auto& [from, to] : untangler.border_in(rows.top + row)) add_edge(grid, from, to, top, bottom);
      resolve_row(grid, row, rows.top + row, width, false, spans);
    }
    return;
  }
  const Point* const points = edges.points().data();
  for (const EdgeList::Chain& chain : edges.chains()) {
    if (chain.bottom <= top || chain.top >= bottom) continue;
    for (std::uint32_t i = chain.first; i < chain.last; ++i) add_edge(grid, points[i], points[i + 1], top, bottom);
  }
  for (int row = 0; row < rows.count(); ++row) {
    resolve_row(grid, row, rows.top + row, width, edges.rule() == FillRule::evenodd, spans);
  }
}

}  // namespace offstage::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace offstage::raster {

void Scanner::scan(const EdgeList& edges, int width, Rows rows, Spans& spans) {
  if (edges.may_tangle()) untangler_.begin(edges, rows);
  OFFSTAGE_DISPATCH(simd_, scan_rows)(edges, width, rows, untangler_, cells_, marks_, spans);
}

}  // namespace offstage::raster
#endif
