#pragma once

#include <optional>
#include <string>

#include "base/bytes.hpp"

namespace offstage::data {

/// A table's file as UTF-8, with `\n` for every line end. Its encoding is that of its byte-order mark, or else
/// `encoding`, or UTF-8 if that is empty. A workbook, and bytes that are no such text, are bad input in `name`.
std::string decode_table(ByteView bytes, const std::string& name, const std::string& encoding);

/// A warning, if `encoding` is to be used on what is plainly UTF-8.
std::optional<std::string> doubt_encoding(ByteView bytes, const std::string& encoding);

}  // namespace offstage::data
