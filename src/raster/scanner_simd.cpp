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
#include <array>

HWY_BEFORE_NAMESPACE();
namespace offstage::raster::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Point = EdgeList::Point;

constexpr int fraction_bits = EdgeList::fraction_bits;
constexpr int one = EdgeList::one;
constexpr int whole_pixel = one * one;
constexpr int group = Spans::group;

using IntTag = hn::CappedTag<std::int32_t, 8>;
using FloatTag = hn::RebindToFloat<IntTag>;
using Ints = hn::Vec<IntTag>;
using Floats = hn::Vec<FloatTag>;
constexpr int lanes = hn::MaxLanes(IntTag());
using Lanes = std::array<std::int32_t, lanes>;
constexpr std::array<std::int32_t, 8> lane_numbers{0, 1, 2, 3, 4, 5, 6, 7};
/// A short edge's part in one row changes at most this many cells, unless it is shallow.
constexpr int cells_at_once = 4;
/// After the last row, for the lanes that have nothing to add.
constexpr int spare_cells = 8 * cells_at_once;
using MarkTag = hn::Full128<std::uint8_t>;
constexpr int marks_at_once = 16;

/// The cells of some rows. Each holds how much more of its pixel is covered than of the one to its left.
struct Grid {
  std::uint32_t* cells;
  std::uint8_t* marks;
  int stride;
  int top;  ///< In fixed point.
  int bottom;

  int end() const { return ((bottom - top) >> fraction_bits) * stride; }
  void mark(unsigned cell) const { marks[cell / group] = 0xFF; }
};

/// The part of an edge in one row. `height` is signed by its direction.
HWY_INLINE void add_crossing(const Grid& grid, int row_start, int left, int right, int height) {
  const auto add = [&](int cell, int area) { grid.cells[row_start + cell] += static_cast<std::uint32_t>(area); };
  const int first = left >> fraction_bits;
  const int last = right >> fraction_bits;
  const int total = height * one;
  grid.mark(row_start + first);
  grid.mark(row_start + last + 1);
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
    if (cell % group == 0) grid.mark(row_start + cell);
  }
  grid.mark(row_start + last);
  const int beyond = static_cast<int>(0.5F * tail * tail * rise);
  add(last, total - beyond - so_far);
  add(last + 1, beyond);
}

HWY_INLINE void add_edge(const Grid& grid, Point from, Point to) {
  const int sign = from.y < to.y ? 1 : -1;
  const Point upper = from.y < to.y ? from : to;
  const Point lower = from.y < to.y ? to : from;
  int y = std::max(upper.y, grid.top);
  const int end = std::min(lower.y, grid.bottom);
  if (y >= end) return;
  const std::int64_t slope = EdgeList::slope_of(upper, lower);
  const auto x_at = [&](int at) { return EdgeList::x_along(upper, slope, at); };
  for (int x = x_at(y), row_start = ((y - grid.top) >> fraction_bits) * grid.stride; y < end;
       row_start += grid.stride) {
    const int next_y = std::min((y | (one - 1)) + 1, end);
    const int next_x = x_at(next_y);
    add_crossing(grid, row_start, std::min(x, next_x), std::max(x, next_x), sign * (next_y - y));
    x = next_x;
    y = next_y;
  }
}

HWY_INLINE Ints ints(int value) { return hn::Set(IntTag(), value); }
HWY_INLINE Floats floats(float value) { return hn::Set(FloatTag(), value); }
HWY_INLINE Floats floats(Ints values) { return hn::ConvertTo(FloatTag(), values); }

/// For values that are within four million of zero.
HWY_INLINE Ints rounded(Floats values) {
  const Floats shifter = floats(0x1.8p23F);
  return hn::BitCast(IntTag(), values + shifter) - hn::BitCast(IntTag(), shifter);
}

HWY_INLINE Lanes stored(Ints values) {
  Lanes each;
  hn::StoreU(values, IntTag(), each.data());
  return each;
}

template <class Mask>
HWY_INLINE unsigned bits_of(Mask mask) {
  std::array<std::uint8_t, 8> bits{};
  hn::StoreMaskBits(IntTag(), mask, bits.data());
  return bits[0];
}

/// A crossing in each lane whose `height` is not 0.
HWY_INLINE void add_crossings(const Grid& grid, Ints row_start, Ints left, Ints right, Ints height) {
  const Ints first = hn::ShiftRight<fraction_bits>(left);
  const auto is_used = hn::Not(height == ints(0));
  const auto is_shallow = hn::And(is_used, hn::ShiftRight<fraction_bits>(right) > first + ints(cells_at_once - 2));
  const Floats run = floats(hn::Max(right - left, ints(1)));
  const Floats rise = floats(height) / run;
  // From `left` to a pixel's right side; and how much of the run lies before the pixel.
  Floats side = floats(ints(one) - (left & ints(one - 1)));
  Floats before = floats(0);
  Ints so_far = ints(0);
  std::array<Lanes, cells_at_once> areas;
  HWY_UNROLL(3)
  for (int cell = 0; cell < cells_at_once - 1; ++cell) {
    const Floats through = hn::Min(side, run);
    const Ints area =
        rounded(rise * (before * floats(one) + (through - before) * (side - (before + through) * floats(0.5F))));
    areas[cell] = stored(area - so_far);
    so_far = area;
    before = through;
    side = side + floats(one);
  }
  areas.back() = stored(hn::ShiftLeft<fraction_bits>(height) - so_far);

  const Ints spare = ints(grid.end()) + hn::ShiftLeft<2>(hn::LoadU(IntTag(), lane_numbers.data()));
  const Lanes starts = stored(hn::IfThenElse(hn::AndNot(is_shallow, is_used), row_start + first, spare));
  HWY_UNROLL(8)
  for (int lane = 0; lane < lanes; ++lane) {
    const auto start = static_cast<unsigned>(starts[lane]);
    std::uint32_t* const cells = grid.cells + start;
    HWY_UNROLL(4)
    for (int cell = 0; cell < cells_at_once; ++cell) cells[cell] += static_cast<std::uint32_t>(areas[cell][lane]);
    grid.mark(start);
    grid.mark(start + cells_at_once - 1);
  }
  for (unsigned bits = bits_of(is_shallow); bits != 0; bits &= bits - 1) {
    const int lane = std::countr_zero(bits);
    add_crossing(grid, stored(row_start)[lane], stored(left)[lane], stored(right)[lane], stored(height)[lane]);
  }
}

/// Up to a vector's worth. Curves make short edges, whose branches the CPU cannot foresee, so those go side by side.
HWY_INLINE void add_edges(const Grid& grid, const Point* points, int count) {
  constexpr int short_side = 8 * one;
  const IntTag d;
  const auto coordinates = [&](const Point* from, Ints& xs, Ints& ys) HWY_ATTR {
    const Ints low = hn::LoadU(d, &from->x);
    const Ints high = hn::LoadU(d, &from[lanes / 2].x);
    xs = hn::ConcatEven(d, high, low);
    ys = hn::ConcatOdd(d, high, low);
  };
  Ints from_x, from_y, to_x, to_y;  // NOLINT(readability-isolate-declaration)
  coordinates(points, from_x, from_y);
  coordinates(points + 1, to_x, to_y);
  const Ints dx = to_x - from_x;
  const Ints dy = to_y - from_y;
  const auto is_short = hn::Max(hn::Abs(dx), hn::Abs(dy)) < ints(short_side);
  const auto is_edge = hn::LoadU(d, lane_numbers.data()) < ints(count);
  for (unsigned bits = bits_of(hn::AndNot(is_short, is_edge)); bits != 0; bits &= bits - 1)
    add_edge(grid, points[std::countr_zero(bits)], points[std::countr_zero(bits) + 1]);

  const Floats slope = floats(dx) / floats(hn::IfThenElse(dy == ints(0), ints(1), dy));
  const auto x_at = [&](Ints at) HWY_ATTR { return from_x + rounded(slope * floats(at - from_y)); };
  const Ints is_rising = hn::BroadcastSignBit(dy);
  const Ints end = hn::IfThenElseZero(hn::And(is_short, is_edge), hn::Min(hn::Max(from_y, to_y), ints(grid.bottom)));
  Ints y = hn::Max(hn::Min(from_y, to_y), ints(grid.top));
  Ints x = x_at(y);
  Ints row_start = hn::ShiftRight<fraction_bits>(y - ints(grid.top)) * ints(grid.stride);
  while (!hn::AllFalse(d, y < end)) {
    const Ints next_y = hn::Max(hn::Min((y | ints(one - 1)) + ints(1), end), y);
    const Ints next_x = x_at(next_y);
    add_crossings(grid, row_start, hn::Min(x, next_x), hn::Max(x, next_x), ((next_y - y) ^ is_rising) - is_rising);
    x = next_x;
    y = next_y;
    row_start = row_start + ints(grid.stride);
  }
}

HWY_INLINE Ints levels_of(Ints sums, bool is_evenodd) {
  const Ints whole = ints(whole_pixel);
  const Ints area =
      is_evenodd ? whole - hn::Abs((sums & ints(2 * whole_pixel - 1)) - whole) : hn::Min(hn::Abs(sums), whole);
  // A little over a half is added, so that the rounding of the edges does not decide a tie.
  return hn::ShiftRight<2 * fraction_bits>(hn::ShiftLeft<8>(area) - area + ints(whole_pixel / 2 + whole_pixel / 256));
}

/// Each lane plus those before it. `sum` is in every lane, comes before them all, and takes them in.
template <class Tag>
HWY_INLINE Ints running_sums(Tag d, hn::Vec<Tag> values, Ints& sum) {
  values = values + hn::ShiftLeftLanes<1>(d, values);
  values = values + hn::ShiftLeftLanes<2>(d, values);
  const hn::Vec<Tag> totals = hn::Broadcast<3>(values);
  values = values + sum;
  sum = sum + totals;
  if constexpr (hn::MaxLanes(Tag()) > 4) {
    values = values + hn::ConcatLowerLower(d, totals, hn::Zero(d));
    sum = sum + hn::ConcatLowerUpper(d, totals, totals);
  }
  return values;
}

/// Sums one group of cells into levels and clears it.
HWY_INLINE void resolve_group(std::uint32_t* cells, std::uint8_t* levels, Ints& sum, bool is_evenodd) {
  const hn::RebindToUnsigned<IntTag> unsigned_d;
  const hn::Rebind<std::uint8_t, IntTag> byte_d;
  HWY_UNROLL(4)
  for (int i = 0; i < group; i += lanes) {
    const Ints sums = running_sums(IntTag(), hn::BitCast(IntTag(), hn::LoadU(unsigned_d, cells + i)), sum);
    hn::StoreU(hn::Zero(unsigned_d), unsigned_d, cells + i);
    hn::StoreU(hn::U8FromU32(hn::BitCast(unsigned_d, levels_of(sums, is_evenodd))), byte_d, levels + i);
  }
}

/// A bit for each of `count` marks, or of as many as are taken at once.
HWY_INLINE unsigned read_marks(const std::uint8_t* marks, int count) {
  std::array<std::uint8_t, 8> bits{};
  hn::StoreMaskBits(MarkTag(), hn::MaskFromVec(hn::LoadU(MarkTag(), marks)), bits.data());
  return (bits[0] | unsigned{bits[1]} << 8U) & ((1U << std::min(count, marks_at_once)) - 1);
}

/// Touched groups become levels, and the gaps between them spans of one level.
HWY_INLINE void resolve_row(const Grid& grid, int row, int y, int width, bool is_evenodd, Spans& spans) {
  const std::ptrdiff_t row_start = std::ptrdiff_t{row} * grid.stride;
  std::uint32_t* const cells = grid.cells + row_start;
  std::uint8_t* const levels = spans.levels.data() + row_start;
  const int groups = grid.stride / group;
  Ints sum = ints(0);
  int done = 0;
  for (int first = 0; first < groups; first += marks_at_once) {
    for (unsigned marks = read_marks(grid.marks + row_start / group + first, groups - first); marks != 0;) {
      const int skipped = std::countr_zero(marks);
      const int start = (first + skipped) * group;
      const int end = start + std::countr_one(marks >> skipped) * group;
      marks &= marks + (1U << skipped);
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
                           std::vector<std::uint32_t>& cells, std::vector<std::uint8_t>& marks, Spans& spans) {
  const std::size_t stride = spans.reset(width, rows.count());
  const std::size_t count = stride * rows.count();
  cells.resize(std::max(cells.size(), count + spare_cells));
  marks.resize(std::max(marks.size(), count / group + marks_at_once));
  // Cells must be left zero, so this cannot wait.
  spans.list.reserve(count / group + rows.count());
  const Grid grid{cells.data(), marks.data(), static_cast<int>(stride), rows.top * one, rows.bottom * one};
  if (edges.may_tangle()) {
    for (int row = 0; row < rows.count(); ++row) {
      for (const auto& [from, to] : untangler.border_in(rows.top + row)) add_edge(grid, from, to);
      resolve_row(grid, row, rows.top + row, width, false, spans);
    }
  } else {
    for (const EdgeList::Chain& chain : edges.chains()) {
      if (chain.bottom <= grid.top || chain.top >= grid.bottom) continue;
      for (std::uint32_t i = chain.first; i < chain.last; i += lanes)
        add_edges(grid, &edges.points()[i], static_cast<int>(chain.last - i));
    }
    for (int row = 0; row < rows.count(); ++row)
      resolve_row(grid, row, rows.top + row, width, edges.rule() == FillRule::evenodd, spans);
  }
  std::fill_n(&cells[count], spare_cells, 0);
  std::fill_n(marks.begin(), (count + spare_cells) / group, 0);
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
