#pragma once

#include <memory>

#include "image/bitmap.hpp"
#include "offstage/offstage.hpp"

namespace offstage::scene {
struct Scene;
}
namespace offstage::jobs {
class Workers;
}
namespace offstage::golden {
struct PairResult;
}  // namespace offstage::golden

namespace offstage::api {

/// The way between the public handles and the objects behind them, for the library and for the commands that call it.
struct Access {
  static Scene handle(scene::Scene scene);
  /// A frame that lasts `seconds`.
  static Picture handle(image::Bitmap bitmap, double seconds);
  static Picture handle(image::StraightBitmap bitmap);
  /// The workers outlive it.
  static Renderer handle(jobs::Workers& workers);
  static Comparison handle(golden::PairResult result);

  static const scene::Scene& inside(const Scene& scene);
  static const image::StraightBitmap& inside(const Picture& picture);
};

}  // namespace offstage::api
