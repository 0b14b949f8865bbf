#pragma once

#include <string>
#include <string_view>

namespace offstage {

/// The same for strings that differ only in letter case or Unicode normal form. Of bytes that are not UTF-8, only
/// ASCII letters are folded.
std::string caseless(std::string_view string);

}  // namespace offstage
