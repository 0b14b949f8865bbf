#pragma once

#include <array>
#include <cstdint>

#include "base/digest.hpp"

namespace offstage::draw {

/// Names a picture that a renderer has drawn and keeps. Equal ids mean equal pixels.
struct TextureId {
  Digest digest;

  friend auto operator<=>(const TextureId&, const TextureId&) = default;
};

enum class PixelFormat : std::uint8_t { rgba8888, rgba4444, rgb5a1, rgb565, rgba16f, rgba32f };

constexpr bool is_float(PixelFormat format) { return format == PixelFormat::rgba16f || format == PixelFormat::rgba32f; }

/// What a renderer spends on it: the formats are rounded, but not packed.
constexpr int bytes_per_pixel(PixelFormat format) { return is_float(format) ? 16 : 4; }

/// Of red, green, blue and alpha, in a format of whole numbers. With no bits of alpha it is opaque.
constexpr std::array<int, 4> bits_of(PixelFormat format) {
  switch (format) {
    case PixelFormat::rgba4444: return {4, 4, 4, 4};
    case PixelFormat::rgb5a1: return {5, 5, 5, 1};
    case PixelFormat::rgb565: return {5, 6, 5, 0};
    default: return {8, 8, 8, 8};
  }
}

/// How a texture holds its pixels. They are premultiplied, and rounded once, when all has been drawn.
struct Storage {
  PixelFormat format = PixelFormat::rgba8888;
  bool dither = false;  ///< Ordered, 4 × 4. A value that the format holds exactly stays as it is.
  /// For floats: they are a shader's own numbers, so they need not be premultiplied or lie between 0 and 1.
  bool is_buffer = false;
};

}  // namespace offstage::draw
