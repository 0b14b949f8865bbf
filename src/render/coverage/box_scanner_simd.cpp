#include <algorithm>
#include <array>
#include <cmath>

#include "base/highway.hpp"
#include "render/coverage/rasterizer.hpp"
#include "render/slope.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/coverage/box_scanner_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace offstage::render::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using EdgeTag = hn::Full128<float>;

/// The four edges in one row: each is how far it leaves a pixel covered, before that is held between 0 and 1.
struct RowEdges {
  std::array<float, 4> start;
  std::array<float, 4> across;
  /// The pixels in which it changes by one. A level edge is taken for one that is nearly so.
  std::array<float, 4> run;

  /// The columns in which every edge is at least `level`, but for a pixel at each end: more if `slack` is 1, fewer if
  /// -1.
  HWY_INLINE std::pair<int, int> columns_above(float level, int width, float slack) const {
    const EdgeTag d;
    const auto runs = hn::LoadU(d, run.data());
    const auto crossings = (hn::Set(d, level) - hn::LoadU(d, start.data())) * runs + hn::Set(d, 0.5F);
    const auto rises = runs > hn::Zero(d);
    const auto half_slack = hn::Set(d, slack * 0.5F);
    const auto whole = hn::Set(d, static_cast<float>(width));
    const float left =
        hn::GetLane(hn::MaxOfLanes(d, hn::Max(hn::IfThenElseZero(rises, crossings - half_slack), hn::Zero(d))));
    const float right =
        hn::GetLane(hn::MinOfLanes(d, hn::Min(hn::IfThenElse(rises, whole, crossings + half_slack), whole)));
    return left < right ? std::pair(static_cast<int>(left), static_cast<int>(right)) : std::pair(0, 0);
  }
};

HWY_INLINE void add_levels(const RowEdges& edges, int begin, int end, int y, std::uint8_t* row, raster::Spans& spans) {
  if (begin >= end) return;
  const hn::CappedTag<float, 8> d;
  const hn::RebindToUnsigned<decltype(d)> unsigned_d;
  const hn::Rebind<std::uint8_t, decltype(d)> byte_d;
  const auto zero = hn::Zero(d);
  const auto one = hn::Set(d, 1);
  const std::array<float, 4> start = edges.start;
  const std::array<float, 4> across = edges.across;
  auto columns = hn::LoadU(d, lane_numbers.data()) + hn::Set(d, static_cast<float>(begin));
  for (int x = begin; x < end; x += static_cast<int>(hn::Lanes(d))) {
    const auto ramp = [&](std::size_t i)
                          HWY_ATTR { return hn::Min(hn::Set(d, start[i]) + columns * hn::Set(d, across[i]), one); };
    const auto covered = hn::Max(ramp(0) + ramp(2) - one, zero) * hn::Max(ramp(1) + ramp(3) - one, zero);
    // Added to this, a float is rounded into its lowest bits. A little more keeps noise from deciding a tie.
    const auto levels = (covered * hn::Set(d, 255) + hn::Set(d, 0.001F)) + hn::Set(d, 0x1.8p23F);
    hn::StoreU(hn::U8FromU32(hn::BitCast(unsigned_d, levels) & hn::Set(unsigned_d, 255)), byte_d, row + x);
    columns = columns + hn::Set(d, static_cast<float>(hn::Lanes(d)));
  }
  spans.list.push_back({begin, y, end - begin, 0, row + begin});
}

}  // namespace

HWY_FLATTEN void scan_box_rows(const Coverage::BoxEdges& box, const PixelRect& area, raster::Rows rows,
                               raster::Spans& spans) {
  // In a shorter row, three spans cost more than the levels that they save.
  constexpr int min_split = 96;
  const std::size_t stride = spans.reset(area.width, rows.count());
  RowEdges edges{};
  std::array<double, 4> at_left;
  std::array<double, 4> down;
  for (std::size_t i = 0; i < 4; ++i) {
    const auto& [normal, offset] = box.edges[i];
    at_left[i] = std::clamp(normal.x * (area.x + 0.5) + offset + 0.5, -1e15, 1e15);
    down[i] = normal.y;
    edges.across[i] = std::abs(normal.x) > 1e-9 ? static_cast<float>(normal.x) : 0;
    edges.run[i] = edges.across[i] != 0 ? 1 / edges.across[i] : 1e15F;
  }
  // The rows' ends are found first, so that the CPU learns sooner where each row's loop stops.
  struct Row {
    std::array<float, 4> start;
    std::pair<int, int> columns;
  };
  std::array<Row, 32> ahead;
  for (int top = rows.top; top < rows.bottom; top += std::ssize(ahead)) {
    const int count = std::min<int>(std::ssize(ahead), rows.bottom - top);
    for (int index = 0; index < count; ++index) {
      const double middle = area.y + top + index + 0.5;
#pragma omp simd
      for (std::size_t i = 0; i < 4; ++i) edges.start[i] = static_cast<float>(at_left[i] + down[i] * middle);
      ahead[index] = {edges.start, edges.columns_above(0, area.width, 1)};
    }
    for (int y = top; y < top + count; ++y) {
      edges.start = ahead[y - top].start;
      std::uint8_t* const row = spans.levels.data() + static_cast<std::size_t>(y - rows.top) * stride;
      const auto [begin, end] = ahead[y - top].columns;
      const auto [first, last] = end - begin < min_split ? std::pair(0, 0) : edges.columns_above(1, area.width, -1);
      if (first < begin || last > end || last - first < raster::Spans::group) {
        add_levels(edges, begin, end, y, row, spans);
        continue;
      }
      add_levels(edges, begin, first, y, row, spans);
      spans.list.push_back({first, y, last - first});
      add_levels(edges, last, end, y, row, spans);
    }
  }
}

}  // namespace offstage::render::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace offstage::render {

void scan_box(const Coverage::BoxEdges& box, const PixelRect& area, raster::Rows rows, raster::Spans& spans,
              Simd simd) {
  OFFSTAGE_DISPATCH(simd, scan_box_rows)(box, area, rows, spans);
}

}  // namespace offstage::render
#endif
