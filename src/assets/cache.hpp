#pragma once

#include <atomic>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <unordered_map>

#include "base/digest.hpp"
#include "image/picture.hpp"

namespace offstage::assets {

/// Keeps what was costly to make, for any number of threads. Past its capacity it drops what was used longest ago.
class Cache {
 public:
  struct Entry {
    Digest key;
    std::size_t counted_bytes = 0;      ///< Guarded by the cache's lock.
    std::weak_ptr<const void> watched;  ///< The content, for those that hold only the cache's lock.
    std::mutex filling;                 ///< Guards the rest: a second thread waits for the first one's work.
    std::shared_ptr<const void> content;
    Digest digest;                  ///< Of the file that it was made from, if it was.
    std::optional<Digest> version;  ///< Of that file, if no other bytes can have had it.
  };

  explicit Cache(std::size_t capacity) : capacity_(capacity) {}

  /// It is empty if it is new.
  std::shared_ptr<Entry> entry(const Digest& key);
  /// Counts a newly filled or refilled entry, and makes room for it.
  void count(Entry& entry, std::size_t bytes);

  std::int64_t fills() const { return fills_; }

 private:
  using Entries = std::list<std::shared_ptr<Entry>>;

  /// Moves them to `dropped`, so that they are freed once the lock is.
  void drop_excess(Entries& dropped);

  std::atomic<std::int64_t> fills_ = 0;
  std::size_t capacity_;

  std::mutex mutex_;  ///< Guards what follows.
  std::size_t held_ = 0;
  Entries by_use_;
  std::unordered_map<Digest, Entries::iterator> places_;
};

/// Pixels that pictures have made. They are kept apart so that neither kind drives the other out.
struct PixelCache {
  explicit PixelCache(std::size_t capacity) : decoded(capacity / 3), shown(capacity / 3 * 2) {}

  std::int64_t fills() const { return decoded.fills() + shown.fills(); }

  Cache decoded;  ///< As files give them.
  Cache shown;    ///< Cut and resized.
};

/// What `make` gave for `key`, on this thread or another.
template <class Make>
std::shared_ptr<const image::Pixels> cached_pixels(Cache& cache, const Digest& key, const Make& make) {
  const std::shared_ptr<Cache::Entry> entry = cache.entry(key);
  const std::lock_guard lock(entry->filling);
  if (!entry->content) {
    const std::shared_ptr<const image::Pixels> made = make();
    entry->content = made;
    cache.count(*entry, made->bitmap.pixels().size_bytes());
  }
  return std::static_pointer_cast<const image::Pixels>(entry->content);
}

}  // namespace offstage::assets
