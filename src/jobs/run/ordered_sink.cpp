#include "jobs/run/ordered_sink.hpp"

#include <algorithm>

namespace offstage::jobs {

bool OrderedSink::wait_for_room(std::int64_t index) {
  std::unique_lock lock(mutex_);
  moved_.wait(lock, [&] { return index >= end_ || index < next_ + window_; });
  return index < end_;
}

void OrderedSink::put(std::int64_t index, ByteView piece) {
  const std::lock_guard lock(mutex_);
  moved_.notify_all();  // They wake once the lock is free, whether or not writing throws.
  try {
    if (index != next_) {
      Bytes& copy = early_[index];
      if (!spare_.empty()) {
        copy = std::move(spare_.back());
        spare_.pop_back();
      }
      copy.assign(piece.begin(), piece.end());
      return;
    }
    if (next_ >= end_) return;
    write_(next_, piece);
    for (++next_; next_ < end_ && early_.contains(next_); ++next_)
      write_(next_, spare_.emplace_back(std::move(early_.extract(next_).mapped())));
  } catch (...) {
    end_ = next_;
    throw;
  }
}

void OrderedSink::give_up_from(std::int64_t index) {
  const std::lock_guard lock(mutex_);
  end_ = std::min(end_, index);
  moved_.notify_all();
}

}  // namespace offstage::jobs
