#pragma once

#include "image/blur.hpp"
#include "render/painter.hpp"

namespace offstage::render {

/// Blurs surfaces along their own axes.
class Gaussian {
 public:
  Gaussian(Painter& painter, bool in_gl) : painter_(painter), in_gl_(in_gl) {}

  /// The area stays as it is. `edge` says what lies beyond it.
  Surface blur(Surface surface, Vec2 sigma, image::BlurEdge edge);

 private:
  Surface blur_along(Surface surface, Vec2 axis, double sigma);

  Painter& painter_;
  bool in_gl_;
  image::Blurrer blurrer_;
  image::Bitmap pixels_;
};

}  // namespace offstage::render
