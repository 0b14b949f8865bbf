#include "image/codec/movie_frame.hpp"

#include <algorithm>
#include <cstring>

namespace offstage::image {

Patch changed_patch(const Bitmap& before, const Bitmap& after) {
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
  return bottom == 0 ? Patch{.size = {1, 1}} : Patch{left, top, {right - left, bottom - top}};
}

void copy_patch(const Bitmap& source, const Patch& patch, Bitmap& part) {
  part.reshape(patch.size);
  for (int y = 0; y < part.height(); ++y) {
    std::copy_n(source.row(patch.top + y).begin() + patch.left, part.width(), part.row(y).begin());
  }
}

}  // namespace offstage::image
