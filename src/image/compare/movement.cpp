#include "image/compare/movement.hpp"

#include <algorithm>

namespace offstage::image {

std::vector<int> source_rows(std::span<const RowChange> changes, int actual_height) {
  std::vector<int> sources;
  int next = 0;
  for (const auto& [at, inserted, removed] : changes) {
    while (next < at) sources.push_back(next++);
    sources.insert(sources.end(), static_cast<std::size_t>(inserted), no_row);
    next += removed;
  }
  while (std::ssize(sources) < actual_height) sources.push_back(next++);
  return sources;
}

MovedPicture::MovedPicture(const Comparand& expected, const Comparand& actual, const Breakdown& breakdown)
    : bitmap_(actual.bitmap.size()) {
  if (!expected.deep.empty() || !actual.deep.empty()) deep_.resize(bitmap_.pixels().size());
  const auto [width, height] = bitmap_.size();
  const auto [dx, dy] = breakdown.shift.value_or(Shift{});
  const std::vector<int> sources = source_rows(breakdown.rows, height);
  const auto add_new = [&](RowPart part) {
    fill(part, actual, part.y, 0);
    if (part.left < part.right) new_parts_.push_back(part);
  };
  for (int y = 0; y < height; ++y) {
    const RowPart moving = moving_part(y, breakdown);
    fill({y, 0, moving.left}, expected, y, 0);
    fill({y, moving.right, width}, expected, y, 0);
    const int source = sources[y] - dy;
    if (source < 0 || source >= expected.bitmap.height()) {
      add_new(moving);
      continue;
    }
    fill({y, moving.left + std::max(dx, 0), moving.right + std::min(dx, 0)}, expected, source, dx);
    add_new(dx > 0 ? RowPart{y, 0, dx} : RowPart{y, width + dx, width});
  }
  int offset = 0;
  for (const auto& [at, inserted, removed] : breakdown.rows) {
    if (removed > 0) seams_.push_back(moving_part(std::min(at + offset, height - 1), breakdown));
    offset += inserted - removed;
  }
}

RowPart MovedPicture::moving_part(int y, const Breakdown& breakdown) const {
  RowPart part{y, 0, bitmap_.width()};
  for (const PixelRect& side : breakdown.unmoved) {
    if (y >= side.bottom()) continue;
    if (side.x == 0) {
      part.left = side.right();
    } else {
      part.right = side.x;
    }
  }
  return part;
}

void MovedPicture::fill(RowPart part, const Comparand& source, int source_y, int dx) {
  const auto [y, left, right] = part;
  if (left >= right) return;
  std::ranges::copy(source.bitmap.row(source_y).subspan(left - dx, right - left), bitmap_.row(y).begin() + left);
  for (int x = left; !deep_.empty() && x < right; ++x)
    deep_[static_cast<std::size_t>(y) * bitmap_.width() + x] = source.deep_pixel(x - dx, source_y);
}

}  // namespace offstage::image
