#pragma once

#include <cstdint>
#include <string>

#include "base/bytes.hpp"
#include "spec/document.hpp"

namespace offstage::spec {

/// JSON in UTF-8 or marked UTF-16, with comments and trailing commas allowed. A mistake is bad input, with its line
/// and column in the file called `name`.
Document parse_json(ByteView bytes, std::string name);

enum class Layout : std::uint8_t { compact, indented };

/// Always valid JSON: bytes that are not UTF-8 become U+FFFD, and numbers that are not finite become null.
/// There is no line end after it.
std::string write_json(const Value& value, Layout layout = Layout::compact);

/// For `errors` and `warnings` in a report.
Value diagnostics_json(const std::vector<Diagnostic>& diagnostics);

}  // namespace offstage::spec
