#pragma once

#include "image/blur.hpp"
#include "render/painter.hpp"

namespace offstage::render {

/// Blurs surfaces along their own axes.
class Gaussian {
 public:
  explicit Gaussian(Painter& painter) : painter_(painter) {}

  /// The area stays as it is. `edge` says what lies beyond it.
  Surface blur(Surface surface, Vec2 sigma, image::BlurEdge edge);

 private:
  Surface blur_along(Surface surface, Vec2 axis, double sigma);

  Painter& painter_;
  image::Blurrer blurrer_;
};

}  // namespace offstage::render
