#pragma once

#include <span>
#include <vector>

#include "base/simd.hpp"
#include "raster/spans.hpp"
#include "render/device.hpp"

namespace offstage::render::cpu {

/// A gradient between two neighbouring stops.
struct RampSegment {
  float start = 0;
  float end = 0;
  float origin = 0;  ///< Where its colour is `color`.
  Float4 color{};
  Float4 slope{};
};

/// From below any place to above any, with no gap.
std::vector<RampSegment> segments_of(const Ramp& ramp);

/// Shades and blends spans, which count from the corner of the command's area. It touches no row but theirs.
void paint_spans(const Surface& target, const DrawCommand& command, std::span<const RampSegment> segments,
                 std::span<const raster::Span> spans, Simd simd);

}  // namespace offstage::render::cpu
