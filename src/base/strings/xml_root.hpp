#pragma once

#include <string>
#include <string_view>

#include "base/bytes.hpp"

namespace offstage {

/// Where the first element starts, past the declaration, comments and document type. The end, if there is none.
std::size_t xml_root_place(std::string_view text);

/// The name of the first element in the start of a file. Empty if that is not XML.
std::string xml_root_name(ByteView head);

}  // namespace offstage
