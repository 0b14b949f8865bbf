#pragma once

#include <optional>
#include <string_view>

#include "geometry/color.hpp"

namespace offstage {

/// CSS's `rgb()`, `hsl()` and `oklch()`, with commas or with spaces and a slash. `word` is in lower case, and messages
/// show it as it was `written`. Nothing if it starts as none of them.
std::optional<Color> from_color_function(std::string_view word, std::string_view written);

}  // namespace offstage
