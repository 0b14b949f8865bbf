#pragma once

#include "base/bytes.hpp"
#include "base/limits.hpp"
#include "image/codec/decode_options.hpp"

namespace offstage::image {

/// Whether a file starts as gzip or CCZ does.
bool is_wrapped(ByteView head);

/// What a gzip, zlib or CCZ file holds. Any other bytes come back as they are. A file that is damaged, cut off, over
/// the limit or encrypted with another key is bad input.
Bytes unwrap(ByteView file, const DecodeOptions& options = {}, std::size_t max_bytes = limits::inflated_bytes);

/// Up to `count` bytes of what the start of a gzip file holds. Nothing for any other.
Bytes inflated_start(ByteView head, std::size_t count);

}  // namespace offstage::image
