#pragma once

#include <span>
#include <string>
#include <string_view>

namespace offstage {

/// Valid UTF-8 on one line. Controls, marks that reverse the line's direction, and stray bytes become `\x1b` escapes.
std::string printable(std::string_view text);

/// A printable line that a shell splits into exactly these words.
std::string shell_line(std::span<const std::string> words);

}  // namespace offstage
