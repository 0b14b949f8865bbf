#pragma once

#include <cstdint>
#include <memory>

#include "base/bytes.hpp"

namespace offstage::image {

/// Part of a zlib stream that refers to nothing before it, so that it can be made on any thread, or used again.
struct DeflatedStrip {
  Bytes blocks;  ///< None is the last, and they end on a whole byte.
  std::size_t plain_size = 0;
  std::uint32_t checksum = 1;  ///< The Adler-32 of the plain bytes.
};

/// Deflates strips of a few hundred kilobytes quickly, each in the way that suits it, and keeps its buffers.
class StripDeflater {
 public:
  StripDeflater();
  StripDeflater(StripDeflater&&) noexcept;
  StripDeflater& operator=(StripDeflater&&) noexcept;
  ~StripDeflater();

  void deflate(ByteView plain, DeflatedStrip& strip);

 private:
  class State;
  std::unique_ptr<State> state_;
};

/// Joins strips into a zlib stream.
class StripStream {
 public:
  /// The stream replaces what `bytes` holds.
  explicit StripStream(Bytes& bytes);

  void add(const DeflatedStrip& strip);
  ByteView finish();

 private:
  Bytes& bytes_;
  std::uint32_t checksum_ = 1;
};

}  // namespace offstage::image
