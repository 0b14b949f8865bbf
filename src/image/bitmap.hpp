#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "base/digest.hpp"
#include "base/system_library.hpp"
#include "geometry/rect.hpp"
#include "image/codec/warnings.hpp"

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

/// Pixels in rows from the top, with no padding. It moves but does not copy.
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
    }
    size_ = size;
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
  friend BasicBitmap<Alpha::premultiplied> premultiplied(BasicBitmap<Alpha::straight> bitmap);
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

/// A bitmap that no longer changes, shared by all that show it.
struct Picture {
  Bitmap bitmap;
  Digest digest;  ///< Equal digests mean equal pixels.
  bool opaque = false;
  Warnings warnings{};          ///< Of the file that it was read from.
  SystemLibraries libraries{};  ///< That read it.
};

}  // namespace offstage::image
