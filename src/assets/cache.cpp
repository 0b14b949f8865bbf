#include "assets/cache.hpp"

#include <iterator>

namespace offstage::assets {
namespace {

constexpr std::size_t bytes_of_an_entry = 512;

}  // namespace

std::shared_ptr<Cache::Entry> Cache::entry(const Digest& key) {
  Entries dropped;
  const std::lock_guard lock(mutex_);
  const auto [place, is_new] = places_.try_emplace(key);
  if (is_new) {
    by_use_.push_front(std::make_shared<Entry>());
    by_use_.front()->key = key;
    place->second = by_use_.begin();
    // One that fails to be made is never filled.
    held_ += by_use_.front()->counted_bytes = bytes_of_an_entry;
  }
  by_use_.splice(by_use_.begin(), by_use_, place->second);
  std::shared_ptr<Entry> found = by_use_.front();
  // What was spared while it was in use goes before more is made.
  if (is_new) drop_excess(dropped);
  return found;
}

void Cache::count(Entry& entry, std::size_t bytes) {
  ++fills_;
  Entries dropped;
  const std::lock_guard lock(mutex_);
  const auto place = places_.find(entry.key);
  if (place == places_.end() || place->second->get() != &entry) return;
  held_ -= entry.counted_bytes;
  entry.counted_bytes = bytes + bytes_of_an_entry;
  entry.watched = entry.content;
  held_ += entry.counted_bytes;
  drop_excess(dropped);
}

void Cache::drop_excess(Entries& dropped) {
  constexpr int max_spared = 64;
  for (int spared = 0; held_ > capacity_ && spared < max_spared;) {
    const auto oldest = std::prev(by_use_.end());
    const Entry& candidate = **oldest;
    // Dropping what is in use, or still being made, would free nothing, and it would be made again.
    if (oldest->use_count() > 1 || candidate.watched.use_count() > 1) {
      by_use_.splice(by_use_.begin(), by_use_, oldest);
      ++spared;
      continue;
    }
    held_ -= candidate.counted_bytes;
    places_.erase(candidate.key);
    dropped.splice(dropped.end(), by_use_, oldest);
  }
}

}  // namespace offstage::assets
