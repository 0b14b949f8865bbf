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

/// The part of the canvas that a frame paints.
struct Patch {
  int left = 0;
  int top = 0;
  PixelSize size;
};

/// The smallest patch that holds every difference. A patch cannot be empty, so equal pictures give one pixel.
Patch changed_patch(const Bitmap& before, const Bitmap& after);

/// Copies a patch of `source` into `part`, which takes its size.
void copy_patch(const Bitmap& source, const Patch& patch, Bitmap& part);

}  // namespace offstage::image
