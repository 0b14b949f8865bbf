#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "base/system/memory.hpp"
#include "geometry/rect.hpp"

namespace offstage::image {

struct Rgba8 {
  std::uint8_t red;
  std::uint8_t green;
  std::uint8_t blue;
  std::uint8_t alpha;

  friend constexpr bool operator==(Rgba8, Rgba8) = default;
};

/// Red, green, blue and alpha.
using FloatPixel = std::array<float, 4>;

enum class Alpha : std::uint8_t { straight, premultiplied };

/// Pixels in rows from the top, with no padding. It is never copied unasked.
template <Alpha alpha>
class BasicBitmap {
 public:
  BasicBitmap() = default;
  /// The pixels start with no value.
  explicit BasicBitmap(PixelSize size) { reshape(size); }

  /// Takes a new size and loses the pixels' values. Memory is kept, so frames after the first allocate nothing.
  void reshape(PixelSize size) {
    const auto count = static_cast<std::size_t>(size.area());
    if (!pixels_ || count > capacity_) {
      pixels_ = std::make_unique_for_overwrite<Rgba8[]>(count);
      capacity_ = count;
      prefer_huge_pages(pixels_.get(), count * sizeof(Rgba8));
    }
    size_ = size;
  }

  BasicBitmap copy() const {
    BasicBitmap same(size_);
    std::ranges::copy(pixels(), same.pixels().begin());
    return same;
  }

  /// A copy of `area`, which lies inside it.
  BasicBitmap cropped(const PixelRect& area) const {
    BasicBitmap part(area.size());
    for (int y = 0; y < area.height; ++y)
      std::ranges::copy(row(area.y + y).subspan(area.x, area.width), part.row(y).begin());
    return part;
  }

  PixelSize size() const { return size_; }
  int width() const { return size_.width; }
  int height() const { return size_.height; }

  std::span<Rgba8> pixels() { return {pixels_.get(), static_cast<std::size_t>(size_.area())}; }
  std::span<const Rgba8> pixels() const { return {pixels_.get(), static_cast<std::size_t>(size_.area())}; }
  std::span<Rgba8> row(int y) { return pixels().subspan(offset(y), size_.width); }
  std::span<const Rgba8> row(int y) const { return pixels().subspan(offset(y), size_.width); }

 private:
  // Only these may change what the pixels mean.
  friend BasicBitmap<Alpha::premultiplied> relabelled(BasicBitmap<Alpha::straight> bitmap);
  friend BasicBitmap<Alpha::straight> unpremultiplied(BasicBitmap<Alpha::premultiplied> bitmap);

  std::size_t offset(int y) const { return static_cast<std::size_t>(y) * static_cast<std::size_t>(size_.width); }

  PixelSize size_;
  std::size_t capacity_ = 0;
  std::unique_ptr<Rgba8[]> pixels_;
};

/// What is drawn with and into.
using Bitmap = BasicBitmap<Alpha::premultiplied>;
/// What files hold.
using StraightBitmap = BasicBitmap<Alpha::straight>;

}  // namespace offstage::image
