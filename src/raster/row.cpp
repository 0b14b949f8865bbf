#include "raster/row.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace offstage::raster {
namespace {

/// A little over a half is added, so that the noise of arithmetic does not decide a tie.
std::uint8_t byte_of(double share) { return static_cast<std::uint8_t>(std::clamp(share * 255 + 0.500001, 0.0, 255.0)); }

}  // namespace

Row::Row(double left, double right)
    : first_(static_cast<int>(std::floor(left)) - 1), steps_(static_cast<std::size_t>(cell_of(right)) + 3) {}

void Row::add(double from, double to, double height) {
  add_boundary(steps_.data(), std::min(from, to) - first_, std::max(from, to) - first_, height);
}

void Row::mark(double left, double right) {
  const Marked cells{cell_of(left), cell_of(right) + 2};
  if (!marked_.empty() && cells.begin <= marked_.back().end) {
    marked_.back().end = cells.end;
  } else {
    marked_.push_back(cells);
  }
}

void Row::write(std::span<std::uint8_t> pixels) {
  const int width = static_cast<int>(pixels.size());
  const auto place = [&](int cell) { return pixels.begin() + std::clamp(cell + first_, 0, width); };
  double share = 0;
  int done = 0;
  for (const auto& [begin, end] : marked_) {
    if (const std::uint8_t level = byte_of(share); level != 0) std::fill(place(done), place(begin), level);
    for (int cell = begin; cell < end; ++cell) {
      share += std::exchange(steps_[static_cast<std::size_t>(cell)], 0);
      if (const int x = cell + first_; x >= 0 && x < width) pixels[static_cast<std::size_t>(x)] = byte_of(share);
    }
    done = end;
  }
  marked_.clear();
}

}  // namespace offstage::raster
