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

/// The four edges in one row: each is how far it leaves a pixel covered, before that is held between 0 and 1.
struct RowEdges {
  std::array<float, 4> start;
  std::array<float, 4> across;
  std::array<float, 4> run;  ///< The pixels in which it changes by one.

  /// The columns in which every edge is at least `level`, but for a pixel at each end: more if `slack` is 1, fewer if
  /// -1.
  std::pair<int, int> columns_above(float level, int width, float slack) const {
    float left = 0;
    auto right = static_cast<float>(width);
    for (std::size_t i = 0; i < 4; ++i) {
      const float crossing = (level - start[i]) * run[i];
      if (across[i] > 0) left = std::max(left, crossing + 0.5F - slack * 0.5F);
      if (across[i] < 0) right = std::min(right, crossing + 0.5F + slack * 0.5F);
      if (across[i] == 0 && start[i] < level) right = 0;
    }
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
    const auto levels =
        hn::ConvertTo(hn::RebindToSigned<decltype(d)>(), covered * hn::Set(d, 255) + hn::Set(d, 0.501F));
    hn::StoreU(hn::U8FromU32(hn::BitCast(unsigned_d, levels)), byte_d, row + x);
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
  std::array<Slope, 4> slopes;
  for (std::size_t i = 0; i < 4; ++i) {
    slopes[i] = {box.edges[i].normal, box.edges[i].offset + 0.5};
    edges.across[i] = std::abs(slopes[i].across()) > 1e-9F ? slopes[i].across() : 0;
    edges.run[i] = edges.across[i] != 0 ? 1 / edges.across[i] : 0;
  }
  for (int y = rows.top; y < rows.bottom; ++y) {
    for (std::size_t i = 0; i < 4; ++i) edges.start[i] = slopes[i].at(area.x, area.y + y);
    std::uint8_t* const row = spans.levels.data() + static_cast<std::size_t>(y - rows.top) * stride;
    const auto [begin, end] = edges.columns_above(0, area.width, 1);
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
