#pragma once

#include <cstddef>
#include <list>
#include <unordered_map>
#include <utility>

#include "base/digest.hpp"

namespace offstage::render {

/// Values by the digest of their content. Past its budget it forgets those used longest ago, but never the newest.
template <class Value>
class Cache {
 public:
  explicit Cache(std::size_t budget_bytes) : budget_(budget_bytes) {}

  /// The result lives until the next miss.
  template <class Make>
  const Value& get(const Digest& key, std::size_t bytes, const Make& make) {
    if (const auto found = places_.find(key); found != places_.end()) {
      entries_.splice(entries_.begin(), entries_, found->second);
      found->second->frame = frame_;
      return found->second->value;
    }
    entries_.push_front({key, bytes + overhead, frame_, make()});
    places_.emplace(key, entries_.begin());
    held_ += entries_.front().bytes;
    while (held_ > budget_ && entries_.size() > 1) forget(entries_.back().key);
    return entries_.front().value;
  }

  bool holds(const Digest& key) const { return places_.contains(key); }

  /// Whether a new value of that size would make it forget another.
  bool is_too_full_for(std::size_t bytes) const { return held_ + bytes + overhead > budget_; }

  /// Keeps only a little of what no recent frame has used, so that a batch does not fill the whole budget.
  void begin_frame() {
    constexpr std::size_t idle_bytes = std::size_t{8} << 20;
    constexpr std::size_t recent_frames = 16;
    constexpr std::size_t recent_bytes = std::size_t{16} << 20;
    while (held_ > recent_bytes && entries_.back().frame < frame_) forget(entries_.back().key);
    ++frame_;
    while (held_ > idle_bytes && entries_.back().frame + recent_frames < frame_) forget(entries_.back().key);
  }

  void forget(const Digest& key) {
    const auto found = places_.find(key);
    if (found == places_.end()) return;
    held_ -= found->second->bytes;
    entries_.erase(found->second);
    places_.erase(found);
  }

 private:
  struct Entry {
    Digest key;
    std::size_t bytes;
    std::size_t frame;  ///< In which it was last used.
    Value value;
  };

  /// Charged to every entry, so that tiny ones are bounded in number too.
  static constexpr std::size_t overhead = 1024;

  std::size_t budget_;
  std::size_t frame_ = 0;
  std::size_t held_ = 0;
  std::list<Entry> entries_;
  std::unordered_map<Digest, typename std::list<Entry>::iterator> places_;
};

}  // namespace offstage::render
