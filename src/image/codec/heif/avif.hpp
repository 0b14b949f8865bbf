#pragma once

#include "base/bytes.hpp"
#include "image/codec/encode.hpp"
#include "image/codec/stored_picture.hpp"

namespace offstage::image {

/// Of an animation, the first frame.
StoredPicture read_avif(ByteView file, Reading reading);

/// Fills the empty `file`. Alpha is always exact. `samples` are RGB for 3 `channels`, and straight RGBA for 4.
void write_avif(Bytes& file, std::span<std::uint8_t> samples, PixelSize size, int channels,
                const EncodeOptions& options);

}  // namespace offstage::image
