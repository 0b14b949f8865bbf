#pragma once

#include "base/bytes.hpp"
#include "spec/value.hpp"

namespace offstage::spec {

/// The tree in a file that starts with `bplist`. Its offsets only count the keys and values in order.
Value read_binary_plist(ByteView bytes);

}  // namespace offstage::spec
