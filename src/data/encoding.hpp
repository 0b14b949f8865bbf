#pragma once

#include <string>

#include "base/bytes.hpp"

namespace offstage::data {

/// A table's file as UTF-8, with `\n` for every line end. It may be UTF-8, UTF-16 or Windows-1252. A workbook, and text
/// that seems to be in another encoding or in two, is bad input in the file called `name`.
std::string decode_table(ByteView bytes, const std::string& name);

}  // namespace offstage::data
