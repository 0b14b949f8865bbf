#include "image/codec/movie_frame.hpp"

#include <algorithm>
#include <cstring>

namespace offstage::image {

PixelRect changed_area(const Bitmap& before, const Bitmap& after) {
  int left = after.width();
  int right = 0;
  int top = after.height();
  int bottom = 0;
  for (int y = 0; y < after.height(); ++y) {
    const std::span<const Rgba8> was = before.row(y);
    const std::span<const Rgba8> now = after.row(y);
    if (std::memcmp(was.data(), now.data(), now.size_bytes()) == 0) continue;
    top = std::min(top, y);
    bottom = y + 1;
    int first = 0;
    while (first < left && was[first] == now[first]) ++first;
    left = first;
    int end = after.width();
    while (end > right && was[end - 1] == now[end - 1]) --end;
    right = end;
  }
  return bottom == 0 ? PixelRect{0, 0, 1, 1} : PixelRect{left, top, right - left, bottom - top};
}

}  // namespace offstage::image
