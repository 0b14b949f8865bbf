#pragma once

#include <optional>
#include <string>

#include "base/bytes.hpp"
#include "spec/document.hpp"

namespace offstage::spec {

/// Whether the bytes start as XML or a binary property list does, and so are not JSON.
bool looks_like_plist(ByteView bytes);

/// An Apple property list, XML or binary. `<data>` becomes a string of its base64 with no white space, and a date a
/// string in XML and a number in binary. A mistake is bad input in the file called `name`. A binary file has no text,
/// so remarks about it get pointers and no lines.
Document parse_plist(ByteView bytes, std::string name);

/// A finite number, or a string that holds only one, or a boolean as 0 or 1: game tools write all three.
std::optional<double> loose_number(const Value& value);

}  // namespace offstage::spec
