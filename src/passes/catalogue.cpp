#include "passes/catalogue.hpp"

#include <array>

#include "passes/kinds.hpp"

namespace offstage::passes {

std::span<const scene::PassKind> catalogue() {
  static const std::array kinds{blur_kind(),        uv_kind(),    shadow_kind(),      color_kind(),
                                perspective_kind(), trail_kind(), motion_blur_kind(), shader_kind()};
  return kinds;
}

}  // namespace offstage::passes
