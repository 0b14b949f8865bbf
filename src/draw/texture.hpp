#pragma once

#include <cstdint>

#include "base/digest.hpp"

namespace offstage::draw {

/// Names a picture that a renderer has drawn and keeps. Equal ids mean equal pixels.
struct TextureId {
  Digest digest;

  friend auto operator<=>(const TextureId&, const TextureId&) = default;
};

enum class PixelFormat : std::uint8_t { rgba8888, rgba4444, rgb5a1, rgb565, rgba16f };

/// What a renderer spends on it: the 16-bit formats are rounded, but not packed.
constexpr int bytes_per_pixel(PixelFormat format) { return format == PixelFormat::rgba16f ? 8 : 4; }

/// How a texture holds its pixels. They are premultiplied, and rounded once, when all has been drawn.
struct Storage {
  PixelFormat format = PixelFormat::rgba8888;
  bool dither = false;  ///< Ordered, 4 × 4. A value that the format holds exactly stays as it is.
};

}  // namespace offstage::draw
