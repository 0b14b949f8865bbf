#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace offstage::image {

/// Red, green, blue and straight alpha.
using Rgba16 = std::array<std::uint16_t, 4>;
/// The pixels of a file with 16 bits a sample, before they are rounded into a bitmap, in the bitmap's order.
using DeepPixels = std::vector<Rgba16>;

}  // namespace offstage::image
