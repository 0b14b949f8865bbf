#pragma once

#include "image/bitmap.hpp"
#include "image/codec/frame_time.hpp"

namespace offstage::image {

/// A picture made ready for an animated file.
struct MovieFrame {
  Bitmap bitmap;            ///< Over its matte. For a GIF, every pixel is opaque or clear.
  bool few_colors = false;  ///< For a GIF: whether one palette holds all its colours, clear among them.
};

/// A frame with its neighbours, which are null at the ends of the file. Its bytes depend on nothing else, so frames
/// can be encoded in any order.
struct FrameInMovie {
  const MovieFrame* before = nullptr;
  const MovieFrame* frame = nullptr;
  const MovieFrame* after = nullptr;
  FrameSlot slot;
  bool is_opaque = false;  ///< Whether every frame of the file is, so that an APNG needs no alpha.
};

/// The smallest rectangle that holds every difference. A frame cannot be empty, so equal pictures give one pixel.
PixelRect changed_area(const Bitmap& before, const Bitmap& after);

}  // namespace offstage::image
