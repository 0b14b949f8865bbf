#pragma once

#include "base/bytes.hpp"
#include "geometry/rect.hpp"
#include "image/bitmap.hpp"
#include "image/codec/movie/movie_assembly.hpp"

namespace offstage::image {

inline constexpr int largest_webp_side = 16'383;

/// Fills the empty `file`. Alpha is always exact. `samples` are RGB for 3 `channels`, and straight RGBA for 4.
void write_webp(Bytes& file, ByteView samples, PixelSize size, int channels, const EncodeOptions& options);

/// A whole file, with the least effort that still packs a screenshot well.
Bytes quick_lossless_webp(const StraightBitmap& bitmap);

/// Fills the empty `part` with what has changed since the frame before, for the assembly that begin_webp gives.
void write_webp_frame(Bytes& part, const FrameInMovie& movie, const EncodeOptions& options);

std::unique_ptr<MovieAssembly> begin_webp(const MovieShape& shape, const std::filesystem::path& folder,
                                          MovieAssembly::Write write);

}  // namespace offstage::image
