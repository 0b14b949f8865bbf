#pragma once

#include "base/bytes.hpp"
#include "image/animation.hpp"
#include "image/codec/decode_options.hpp"
#include "image/orientation.hpp"
#include "image/picture.hpp"

namespace offstage::image {

/// A picture file's pixels, upright and in sRGB, its format known by its bytes. A file that is unknown, short of
/// pixels or over the limit is bad input; the caller adds the file's name.
StraightBitmap decode(ByteView file, const DecodeOptions& options = {}, Warnings* warnings = nullptr);

/// The same, ready to draw. Each pixel stands for `reduction` along a side.
Pixels decode_pixels(ByteView file, const DecodeOptions& options = {}, int reduction = 1);

struct StoredPicture;

/// A frame that a Player gave, ready to draw.
Pixels frame_pixels(StoredPicture frame);

struct PictureHeader {
  PictureInfo info;
  Orientation orientation;
  std::shared_ptr<const Timeline> timeline{};  ///< Null unless it is animated.
};

/// Decodes no pixel, unless the file is not as it should be. Damage that only decoding would show goes unseen.
/// `digest` is the file's, which the caller has already worked out for its cache.
PictureHeader read_header(ByteView file, const Digest& digest, const DecodeOptions& options = {});

/// The reduction, up to `max`, at which to decode a picture of `size` that is then shown `step` times smaller.
int reduction_for(PixelSize size, double step, int max);

}  // namespace offstage::image
