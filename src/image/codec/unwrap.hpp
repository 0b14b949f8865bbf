#pragma once

#include "base/bytes.hpp"
#include "image/codec/decode_options.hpp"

namespace offstage::image {

/// Whether a file starts as gzip or CCZ does.
bool is_wrapped(ByteView head);

/// What a gzip, zlib or CCZ file holds. Any other bytes come back as they are. A file that is damaged, cut off, over
/// the limit or encrypted with another key is bad input.
Bytes unwrap(ByteView file, const DecodeOptions& options = {});

}  // namespace offstage::image
