#pragma once

#include <cstdint>
#include <memory>

#include "base/bytes.hpp"

namespace offstage::image {

enum class Effort : std::uint8_t { quick, moderate, thorough };

/// Makes zlib streams, keeping its buffers from one to the next.
class Deflater {
 public:
  Deflater();
  ~Deflater();

  /// `size` is the sum of all that will be added.
  void start(std::size_t size, Effort effort);
  /// Give it strips of some hundreds of kilobytes: `quick` finds no repeat between one and the next.
  void add(ByteView bytes);
  /// The result is valid until the next start.
  ByteView finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace offstage::image
