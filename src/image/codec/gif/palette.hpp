#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "base/bytes.hpp"
#include "image/bitmap.hpp"

/// Pictures of at most 256 colours. Every pixel given to these is opaque, or all zeros.
namespace offstage::image {

inline constexpr std::size_t palette_size = 256;

using Palette = std::vector<Rgba8>;

struct IndexedPicture {
  Palette palette;  ///< Its first colour is clear, unless 256 opaque ones leave no room.
  Bytes indices;
};

/// The distinct colours, clear among them, if a palette can hold them all.
std::optional<Palette> exact_palette(std::span<const Rgba8> pixels);

/// Exact if a palette can hold the colours. Otherwise each is an ordered dither of two from a fitted palette.
IndexedPicture indexed(const Bitmap& bitmap);

}  // namespace offstage::image
