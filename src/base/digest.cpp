#include "base/digest.hpp"

#include <fmt/format.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

namespace offstage {

Digest Digest::of(ByteView bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {.low = hash.low64, .high = hash.high64};
}

std::string Digest::hex() const { return fmt::format("{:016x}{:016x}", high, low); }

Hasher& Hasher::add(ByteView bytes) {
  constexpr std::size_t longest_kept = 256;
  add(bytes.size());
  if (bytes.size() > longest_kept) return add(Digest::of(bytes));
  pending_ += as_text(bytes);
  return *this;
}

void Hasher::fold() {
  const Digest so_far = digest();
  pending_.clear();
  add(so_far);
}

}  // namespace offstage
