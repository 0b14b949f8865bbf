#pragma once

#include <cstdint>
#include <functional>
#include <utility>

#include "render/device.hpp"

namespace offstage::render {

/// Counts one frame's work as it is queued, and holds it to the limits. Past one, it throws bad input.
class Budget {
 public:
  /// `held_bytes` are in textures that the frame's own pool does not know of. `on_heavy` is called once, when the frame
  /// has done enough work that the rest is worth a dry run.
  explicit Budget(std::int64_t held_bytes = 0, std::function<void()> on_heavy = {})
      : held_bytes_(held_bytes), on_heavy_(std::move(on_heavy)) {}

  void charge(const DrawCommand& command);
  /// For other work, which takes as long as painting that many.
  void add_pixels(double pixels);
  /// For a blur or a shader.
  void charge_pass(PixelSize size);
  /// Before a surface is made, which with all the others that are in use takes `lent_bytes`.
  void charge_surface(PixelSize size, std::int64_t lent_bytes);

  /// Each is counted as often as it is painted.
  double pixels() const { return pixels_; }

 private:
  void report_heavy();

  std::int64_t held_bytes_;
  std::function<void()> on_heavy_;
  double pixels_ = 0;
  std::int64_t layer_pixels_ = 0;
};

/// Pixels that take as long to paint as the items take to be made and handed over, however small they are.
double overhead_in_pixels(const draw::Items& items);

}  // namespace offstage::render
