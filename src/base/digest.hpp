#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <type_traits>

#include "base/bytes.hpp"

namespace offstage {

/// A 128-bit fingerprint of content: what caches use for a key. The same in every run. Not cryptographic.
struct Digest {
  std::uint64_t low = 0;
  std::uint64_t high = 0;

  static Digest of(ByteView bytes);
  std::string hex() const;

  friend auto operator<=>(const Digest&, const Digest&) = default;
};

/// Builds a Digest from several values.
class Hasher {
 public:
  /// Text and bytes go in with their length, so that "ab", "c" differs from "a", "bc".
  Hasher& add(ByteView bytes);
  Hasher& add(std::string_view text) { return add(as_bytes(text)); }
  Hasher& add(const Digest& digest) { return add(digest.low).add(digest.high); }

  template <class Number>
    requires std::is_arithmetic_v<Number> || std::is_enum_v<Number>
  Hasher& add(Number number) {
    pending_.append(reinterpret_cast<const char*>(&number), sizeof number);
    if (pending_.size() > max_pending) fold();
    return *this;
  }

  Digest digest() const { return Digest::of(as_bytes(pending_)); }

 private:
  static constexpr std::size_t max_pending = std::size_t{1} << 20U;

  /// Replaces what is pending with its digest, as a display list can come to gigabytes.
  void fold();

  std::string pending_;
};

}  // namespace offstage

template <>
struct std::hash<offstage::Digest> {
  std::size_t operator()(const offstage::Digest& digest) const noexcept { return digest.low; }
};
