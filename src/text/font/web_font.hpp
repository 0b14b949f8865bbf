#pragma once

#include <span>
#include <string_view>

#include "base/bytes.hpp"

// WOFF and WOFF2. A file that is damaged or past the limit is bad input; the caller adds its name.
namespace offstage::text {

bool is_web_font(ByteView file);

/// The TrueType or OpenType file that a web font holds. Any other file comes back as it is.
Bytes plain_font(ByteView file);

/// A plain font of only those tables of a web font, which is inflated no further than they lie. It must not be a
/// collection, and they must not be its glyphs or their widths, which WOFF2 rewrites.
Bytes some_tables_of(ByteView web_font, std::span<const std::string_view> tags);

/// The length of a web font's table, without inflating it. 0 if there is none.
std::size_t table_length_in(ByteView web_font, std::string_view tag);

}  // namespace offstage::text
