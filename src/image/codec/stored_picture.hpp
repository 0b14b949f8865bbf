#pragma once

#include <memory>

#include "base/bytes.hpp"
#include "base/system/system_library.hpp"
#include "image/bitmap.hpp"
#include "image/codec/decode_options.hpp"
#include "image/codec/warnings.hpp"
#include "image/color/color_space.hpp"
#include "image/deep_pixels.hpp"
#include "image/orientation.hpp"

namespace offstage::image {

class Reel;

/// How much of a file is read.
struct Reading {
  /// No pixel is decoded, though what is cheap to check is checked. One stands in, so that colour tags can be tried.
  bool is_header_only = false;
  int reduction = 1;  ///< A power of two, up to the picture's `max_reduction`.

  /// For a picture of that size. The stand-in has a colour.
  StraightBitmap bitmap(PixelSize size) const {
    StraightBitmap made(is_header_only ? PixelSize{1, 1} : size);
    if (is_header_only) made.pixels()[0] = {255, 0, 0, 255};
    return made;
  }
};

/// Pixels as a file holds them, and what is still to be done to them.
struct StoredPicture {
  PixelSize size;  ///< Before any reduction, whose last row and column may reach past it.
  StraightBitmap bitmap{};
  Orientation orientation{};
  ColorTags colors{};
  Alpha alpha = Alpha::straight;  ///< What the bitmap's colours really are, whatever its type says.
  bool has_alpha = true;          ///< False if the header rules it out.
  int max_reduction = 1;
  bool is_grey = false;                ///< If the header says so.
  bool is_rounded = false;             ///< From samples of 16 bits.
  bool has_more_frames = false;        ///< Or pages. The bitmap is the first, or an APNG's still picture.
  std::shared_ptr<const Reel> reel{};  ///< Null unless it is animated.
  Warnings warnings{};
  SystemLibraries libraries{};
};

/// Any format, known by its bytes, once any gzip or CCZ is taken off.
StoredPicture read_stored(ByteView file, const DecodeOptions& options, Reading reading = {});

/// The whole samples of a file whose StoredPicture `is_rounded`.
DeepPixels read_deep(ByteView file, const DecodeOptions& options);

/// Makes the picture that was read from `file` straight, and converts it to sRGB from all the bits that the file has.
/// False if no colour needed that.
bool straighten_to_srgb(StoredPicture& picture, ByteView file, const DecodeOptions& options);

/// A stored picture's pixels, multiplied by their alpha if they are not yet.
Bitmap as_premultiplied(StraightBitmap stored, Alpha alpha);

}  // namespace offstage::image
