#pragma once

#include <functional>

#include "base/bytes.hpp"
#include "image/bitmap.hpp"
#include "image/codec/decode_options.hpp"
#include "image/color/color_space.hpp"
#include "image/deep_pixels.hpp"
#include "image/orientation.hpp"

namespace offstage::image {

/// Pixels as a file holds them, and what is still to be done to them.
struct StoredPicture {
  StraightBitmap bitmap{};
  Orientation orientation{};
  ColorTags colors{};
  Alpha alpha = Alpha::straight;  ///< What the bitmap's colours really are, whatever its type says.
  bool is_rounded = false;        ///< From samples of 16 bits.
  bool has_more_frames = false;   ///< Or pages. The bitmap is the first.
  Warnings warnings{};
  SystemLibraries libraries{};
};

/// Told a picture's stored size and orientation, it says how many times smaller the pixels may be read.
using ReductionChoice = std::function<double(PixelSize, Orientation)>;

struct ReducedPicture {
  StoredPicture picture;
  PixelSize full_size;
  /// Each pixel stands for this many along each side. The last row and column may reach past the picture's edge.
  int reduction = 1;
};

/// Any format, known by its bytes, once any gzip or CCZ is taken off.
StoredPicture read_stored(ByteView file, const DecodeOptions& options);

/// The whole samples of a file whose StoredPicture `is_rounded`.
DeepPixels read_deep(ByteView file, const DecodeOptions& options);

/// Makes the picture that was read from `file` straight, and converts it to sRGB from all the bits that the file has.
/// False if no colour needed that.
bool straighten_to_srgb(StoredPicture& picture, ByteView file, const DecodeOptions& options);

/// A stored picture's pixels, multiplied by their alpha if they are not yet.
Bitmap as_premultiplied(StraightBitmap stored, Alpha alpha);

}  // namespace offstage::image
