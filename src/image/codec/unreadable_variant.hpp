#pragma once

#include <optional>

#include "base/bytes.hpp"
#include "base/io/foreign_file.hpp"

namespace offstage::image {

/// The kind of a picture in a known format that cannot be read all the same, if the file's first bytes show it.
std::optional<ForeignKind> unreadable_variant_of(ByteView head);

}  // namespace offstage::image
