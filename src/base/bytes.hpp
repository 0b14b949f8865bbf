#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace offstage {

using Bytes = std::vector<std::uint8_t>;
using ByteView = std::span<const std::uint8_t>;

inline ByteView as_bytes(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

/// The memory of an array, a vector or a span.
template <class Items>
ByteView raw_bytes(const Items& items) {
  return {reinterpret_cast<const std::uint8_t*>(items.data()), items.size() * sizeof(typename Items::value_type)};
}

inline std::string_view as_text(ByteView bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }

}  // namespace offstage
