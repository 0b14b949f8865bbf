#pragma once

#include "base/bytes.hpp"
#include "image/bitmap.hpp"
#include "image/codec/decode_options.hpp"

namespace offstage::image {

/// A picture file's pixels, upright and in sRGB, its format known by its bytes. A file that is unknown, short of
/// pixels or over the limit is bad input; the caller adds the file's name.
StraightBitmap decode(ByteView file, const DecodeOptions& options = {}, Warnings* warnings = nullptr);

/// The same, ready to draw. `digest` is the file's, which the caller has already worked out for its cache.
Picture decode_picture(ByteView file, const Digest& digest, const DecodeOptions& options = {});

}  // namespace offstage::image
