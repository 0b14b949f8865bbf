#include "image/codec/jpeg/jpeg_segments.hpp"

#include <algorithm>

#include "image/codec/reading.hpp"

namespace offstage::image {

std::vector<JpegSegment> jpeg_segments(ByteView head) {
  constexpr std::uint8_t start_of_scan = 0xDA;
  std::vector<JpegSegment> segments;
  for (std::size_t at = 2; at + 4 <= head.size() && head[at] == 0xFF && head[at + 1] != start_of_scan;) {
    const std::size_t length = std::max(big_endian(head.subspan(at + 2, 2)), 2U);
    const ByteView rest = head.subspan(at + 4);
    segments.push_back({head[at + 1], rest.first(std::min(length - 2, rest.size()))});
    at += 2 + length;
  }
  return segments;
}

}  // namespace offstage::image
