#pragma once

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

#include "base/bytes.hpp"

namespace offstage::jobs {

/// Takes numbered pieces of a stream from any thread, in any order, and writes them in order from 0. Threads that
/// run ahead are held back, so it never keeps more than `window` pieces.
class OrderedSink {
 public:
  /// Called by one thread at a time.
  using Write = std::function<void(std::int64_t index, ByteView piece)>;

  OrderedSink(std::int64_t window, Write write) : window_(window), write_(std::move(write)) {}

  /// Call it before making a piece. False if the piece is no longer wanted.
  bool wait_for_room(std::int64_t index);

  /// Writes what is now in order, and keeps a copy of a piece that is early.
  /// If that throws, no more pieces are wanted.
  void put(std::int64_t index, ByteView piece);

  /// Says that a piece will never come, which frees those who wait with later ones.
  void give_up_from(std::int64_t index);

 private:
  std::int64_t window_;
  Write write_;

  std::mutex mutex_;  ///< Guards what follows.
  std::condition_variable moved_;
  std::map<std::int64_t, Bytes> early_;
  std::vector<Bytes> spare_;
  std::int64_t next_ = 0;
  std::int64_t end_ = std::numeric_limits<std::int64_t>::max();
};

}  // namespace offstage::jobs
