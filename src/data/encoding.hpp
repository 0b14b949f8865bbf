#pragma once

#include <optional>
#include <string>

#include "base/bytes.hpp"

namespace offstage::data {

/// A file as UTF-8, with `\n` for every line end. Its encoding is that of its byte-order mark, or else `encoding`, or
/// UTF-8 if that is empty. Bytes that are no such text are bad input in `name`.
std::string decode_data_file(ByteView bytes, const std::string& name, const std::string& encoding);

/// The same, but a workbook or a document is bad input that says so.
std::string decode_table(ByteView bytes, const std::string& name, const std::string& encoding);

/// A warning, if `encoding` is to be used on what is plainly UTF-8.
std::optional<std::string> doubt_encoding(ByteView bytes, const std::string& encoding);

}  // namespace offstage::data
