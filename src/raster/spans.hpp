#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace offstage::raster {

/// Rows from `top` up to but not including `bottom`.
struct Rows {
  int top = 0;
  int bottom = 0;

  constexpr int count() const { return bottom - top; }
};

/// Neighbouring pixels of one row, and how far each is covered, from 0 to 255.
struct Span {
  int x = 0;
  int y = 0;
  int length = 0;
  std::uint8_t level = 255;              ///< Of them all, if there are no `levels`.
  const std::uint8_t* levels = nullptr;  ///< A vector's worth can be read past the last.

  /// Its part from column `left` up to `right`, whose length is not above 0 if there is none.
  constexpr Span between(int left, int right) const {
    const int first = std::max(x, left);
    const int count = std::min(x + length, right) - first;
    return {first, y, count, level, levels != nullptr && count > 0 ? levels + (first - x) : levels};
  }

  void copy_to(std::uint8_t* first) const {
    levels != nullptr ? std::copy_n(levels, length, first) : std::fill_n(first, length, level);
  }
};

/// The coverage of a few rows, from the top and then from the left. Pixels in no span are not covered.
struct Spans {
  /// The bytes that vector code takes at once.
  static constexpr int group = 16;

  std::vector<Span> list;
  std::vector<std::uint8_t> levels;  ///< What they point into.

  /// Empties the list, and makes room for a byte for each pixel. Returns the distance between rows.
  std::size_t reset(int width, int rows) {
    const auto stride = static_cast<std::size_t>(width / group + 2) * group;
    const std::size_t bytes = stride * static_cast<std::size_t>(rows) + group;
    if (levels.size() < bytes) levels.resize(bytes);
    list.clear();
    return stride;
  }
};

}  // namespace offstage::raster
