#pragma once

#include <cstdint>
#include <string_view>

namespace offstage {

/// Randomness with no state: a number is a hash of what it is for, so any frame can be drawn alone. Pictures that
/// users have stored depend on this arithmetic.
class Seed {
 public:
  constexpr Seed() = default;

  /// Another seed, unrelated to this one. The mixing is SplitMix64's.
  constexpr Seed with(std::uint64_t part) const {
    std::uint64_t bits = bits_ + (part + 1) * 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30U) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27U) * 0x94D049BB133111EB;
    return Seed(bits ^ bits >> 31U);
  }
  constexpr Seed with(Seed other) const { return with(other.bits_); }
  constexpr Seed with(std::string_view name) const {
    std::uint64_t folded = name.size();
    for (const char letter : name) folded = (folded ^ static_cast<unsigned char>(letter)) * 0x100000001B3;
    return with(folded);
  }

  /// From 0 up to but not including 1.
  constexpr double uniform() const { return static_cast<double>(bits_ >> 11U) * 0x1p-53; }

  friend constexpr bool operator==(Seed, Seed) = default;

 private:
  explicit constexpr Seed(std::uint64_t bits) : bits_(bits) {}

  std::uint64_t bits_ = 0;
};

}  // namespace offstage
