#pragma once

#include <cstdint>
#include <filesystem>

#include "base/bytes.hpp"
#include "geometry/rect.hpp"
#include "image/bitmap.hpp"
#include "image/codec/decode_options.hpp"

namespace offstage::image {

enum class Fit : std::uint8_t {
  contain,  ///< The whole picture inside the box, never enlarged. Sides round to the nearest pixel, and are at least 1.
  cover,    ///< Exactly the box, cut about the centre.
};

PixelSize thumbnail_size(PixelSize source, PixelSize box, Fit fit);

/// A picture file made small: upright, in sRGB, and without GL. It fails as `decode` does.
Bitmap thumbnail(ByteView file, PixelSize box, Fit fit, const DecodeOptions& options = {},
                 Warnings* warnings = nullptr);

/// Whether the name's ending, in any letter case, is that of a format that can be read.
bool is_picture_name(const std::filesystem::path& name);
/// Whether a file starts as a picture does. Its first 32 bytes are enough.
bool is_picture(ByteView head);

}  // namespace offstage::image
