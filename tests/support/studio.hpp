#pragma once

#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "image/bitmap.hpp"
#include "scene/view.hpp"
#include "support/failure.hpp"
#include "support/scratch.hpp"

namespace offstage::scene {
struct Scene;
}

namespace offstage::test {

/// Premultiplied red, green, blue and alpha, from 0 to 255.
using Levels = std::array<double, 4>;
/// What the pixel x from the left and y from the top should be.
using Formula = std::function<Levels(int x, int y)>;

/// A frame as it was drawn.
struct Drawing {
  PixelSize size;
  std::vector<image::Rgba8> pixels;

  Levels at(int x, int y) const;
  /// A letter for each pixel and a space between rows: `.` is transparent; `R`, `G`, `B`, `C`, `M`, `Y`, `K` and `W`
  /// are the opaque corners of the colour cube; `?` is anything else.
  std::string letters() const;
  /// The sum of alpha, in whole pixels.
  double area() const;

  testing::AssertionResult has(int x, int y, const Levels& expected, double tolerance = 1) const;
  testing::AssertionResult matches(const Formula& expected, double tolerance = 1) const;
  testing::AssertionResult matches(const Drawing& other, double tolerance = 0) const;
};

/// Loads scenes from JSON text and draws them in this process, on the back end that OFFSTAGE_TEST_BACKEND names.
/// The text is saved as `scene.json` in the scratch folder, beside the files that it names.
class Studio : public Scratch {
 public:
  /// The caller includes "scene/scene.hpp".
  scene::Scene load(std::string_view json) const;
  Drawing draw(std::string_view json, std::int64_t frame = 0, const scene::View& view = {}) const;
  /// Draws a loaded scene, so that one can be asked for several frames.
  static Drawing draw(const scene::Scene& scene, std::int64_t frame = 0, const scene::View& view = {});
  /// The message with which frame 0 is refused, with paths from the scratch folder, or "no error".
  std::string failure(std::string_view json, const scene::View& view = {}) const;

  void write_png(const std::filesystem::path& name, PixelSize size, const Formula& formula) const;
  /// From the text that `Drawing::letters` gives.
  void write_png(const std::filesystem::path& name, std::string_view letters) const;
};

}  // namespace offstage::test
