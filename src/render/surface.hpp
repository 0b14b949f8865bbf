#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "geometry/rect.hpp"

namespace offstage::render {

/// Red, green, blue and alpha from 0 to 1, premultiplied.
using Float4 = std::array<float, 4>;

enum class Format : std::uint8_t { rgba8, rgba32f };

/// Premultiplied texels that a device holds, in rows from the top.
class Texture {
 public:
  Texture(PixelSize size, Format format) : size_(size), format_(format) {}
  Texture(const Texture&) = delete;
  Texture& operator=(const Texture&) = delete;
  virtual ~Texture() = default;

  PixelSize size() const { return size_; }
  Format format() const { return format_; }

  /// Takes a new size and loses its texels' values, if its memory suits that size.
  bool try_reshape(PixelSize size) {
    if (size != size_ && !reshape_memory(size)) return false;
    size_ = size;
    return true;
  }

 private:
  virtual bool reshape_memory(PixelSize size) = 0;

  PixelSize size_;
  Format format_;
};

/// A texture that is drawn into, and the pixels that it stands for.
struct Surface {
  std::shared_ptr<Texture> texture;  ///< Null if the area is empty.
  PixelRect viewport;                ///< The whole of the texture.
  PixelRect area;                    ///< The part of that which counts. Beyond it the surface is transparent.
  bool opaque = false;               ///< Known to be.
  bool blank = false;                ///< Known to be transparent.

  PixelRect texels(const PixelRect& pixels) const {
    return {pixels.x - viewport.x, pixels.y - viewport.y, pixels.width, pixels.height};
  }
};

}  // namespace offstage::render
