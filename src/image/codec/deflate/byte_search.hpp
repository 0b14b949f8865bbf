#pragma once

#include <cstdint>
#include <vector>

#include "base/bytes.hpp"
#include "base/simd.hpp"

namespace offstage::image {

/// Appends the index of each byte that is not zero.
void find_nonzero(ByteView bytes, std::vector<int>& places, Simd simd);

/// How many bytes, up to `max`, are the same from `a` and from `b`.
int common_length(const std::uint8_t* a, const std::uint8_t* b, int max, Simd simd);

}  // namespace offstage::image
