#pragma once

#include "render/graphics.hpp"
#include "render/pictures.hpp"

namespace offstage::render {

/// All that lasts from frame to frame above one device.
struct Tools {
  Tools(Device& device, Counts& counts, ThreadPool& threads, bool is_dry_run = false)
      : graphics(device, counts), pictures(graphics, threads, is_dry_run) {}

  void begin_frame(Format working, Budget budget, Pictures::Forecast forecast = {}, bool is_buffer = false) {
    graphics.begin_frame(working, std::move(budget));
    pictures.begin_frame(std::move(forecast), is_buffer);
    open_passes = 0;
  }

  Graphics graphics;
  Pictures pictures;
  int open_passes = 0;  ///< Those waiting for their input.
};

/// Where items are being drawn.
struct Canvas {
  Surface& surface;
  Affine view;     ///< From frame space to the surface's pixels.
  PixelRect clip;  ///< Inside the surface's area.
  /// Whether to record only how far each pixel is covered, in white.
  bool silhouette = false;
};

}  // namespace offstage::render
