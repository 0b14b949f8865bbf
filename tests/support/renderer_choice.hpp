#pragma once

#include <cstdlib>
#include <string_view>

#include "render/choice.hpp"

namespace offstage::test {

/// As CTest names it for this run: "cpu", or GL through "egl" or "osmesa".
inline render::Choice chosen_renderer() {
  const char* const variable = std::getenv("OFFSTAGE_TEST_BACKEND");
  const std::string_view name = variable != nullptr ? variable : "cpu";
  if (name == "cpu") return {};
  return {.uses_gl = true, .gl = {name == "osmesa" ? gl::Backend::osmesa : gl::Backend::egl}};
}

}  // namespace offstage::test
