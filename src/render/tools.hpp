#pragma once

#include "render/covers.hpp"
#include "render/gaussian.hpp"
#include "render/painter.hpp"
#include "render/paints.hpp"
#include "render/pictures.hpp"
#include "render/user_programs.hpp"

namespace offstage::render {

/// All that lasts from frame to frame in one context.
struct Tools {
  Tools(const gl::Context& context, Counts& work_done, Method method)
      : counts(work_done),
        painter(context, work_done, method),
        paints(context, painter, work_done),
        pictures(context, painter, work_done),
        gaussian(painter),
        shaders(context, work_done) {}

  void begin_frame(const Working& working) {
    painter.begin_frame(working);
    covers.begin_frame();
    pictures.begin_frame();
    shaders.begin_frame();
    open_passes = 0;
  }

  const Counts& counts;
  Painter painter;
  Covers covers;
  Paints paints;
  Pictures pictures;
  Gaussian gaussian;
  UserPrograms shaders;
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
