#pragma once

#include <memory>
#include <mutex>
#include <unordered_map>
#include <utility>

#include "base/digest.hpp"

namespace offstage::text {

/// Values for any number of threads. Each time that half of the budget fills, it forgets what has not been used since
/// the time before.
template <class Value>
class SharedCache {
 public:
  explicit SharedCache(std::size_t budget_bytes) : budget_(budget_bytes) {}

  /// Nothing waits for `make`, so two threads may both make one value.
  template <class Make, class Weigh>
  std::shared_ptr<const Value> get(const Digest& key, const Make& make, const Weigh& weigh) {
    std::unique_lock lock(mutex_);
    if (const auto found = recent_.find(key); found != recent_.end()) return found->second;
    auto old = older_.extract(key);
    lock.unlock();
    std::shared_ptr<const Value> value = old ? std::move(old.mapped()) : std::make_shared<const Value>(make());
    const std::size_t bytes = weigh(*value) + overhead;

    lock.lock();
    if (recent_bytes_ + bytes > budget_ / 2) {
      older_ = std::exchange(recent_, {});
      recent_bytes_ = 0;
    }
    recent_bytes_ += bytes;
    return recent_.try_emplace(key, std::move(value)).first->second;
  }

 private:
  static constexpr std::size_t overhead = 512;

  std::mutex mutex_;
  std::size_t budget_;
  std::size_t recent_bytes_ = 0;
  std::unordered_map<Digest, std::shared_ptr<const Value>> recent_;
  std::unordered_map<Digest, std::shared_ptr<const Value>> older_;
};

}  // namespace offstage::text
