#pragma once

#include <optional>
#include <string_view>

namespace offstage {

/// Takes a number, as CSS and SVG write them, from the front of `text`, whatever the locale. One too large for a double
/// comes back infinite. If there is none, `text` stays as it was.
std::optional<double> take_number(std::string_view& text);

}  // namespace offstage
