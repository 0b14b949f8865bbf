#pragma once

#include <cstddef>
#include <map>
#include <mutex>
#include <optional>

#include "base/bytes.hpp"
#include "base/digest.hpp"
#include "base/io/spool.hpp"

namespace offstage::golden {

/// Keeps a report's files out of memory until it is written, and each only once. Threads may share it.
class PictureStore {
 public:
  Digest add(ByteView file);

  std::size_t size_of(const Digest& digest) const;
  Bytes read(const Digest& digest) const;

 private:
  struct Extent {
    std::size_t start = 0;
    std::size_t size = 0;
  };

  mutable std::mutex mutex_;
  std::optional<Spool> spool_;  ///< Made on first need: most runs have no failure.
  std::map<Digest, Extent> extents_;
};

}  // namespace offstage::golden
