#include "assets/library.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <list>
#include <mutex>
#include <system_error>
#include <unordered_map>

#include "assets/picture.hpp"
#include "assets/picture_tally.hpp"
#include "base/error.hpp"
#include "base/file_version.hpp"
#include "base/files.hpp"
#include "base/foreign_file.hpp"
#include "base/missing_file.hpp"
#include "text/typesetter.hpp"

namespace offstage::assets {
namespace {

struct stat status_of(const std::filesystem::path& path) {
  if (path.native().find('\0') != std::string::npos) throw bad_input("a file's name cannot hold a zero byte");
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) throw cannot_read(path, errno);
  // A pipe or a device could keep a run waiting for ever.
  if (!S_ISREG(status.st_mode))
    throw bad_input("cannot read: it is {}", S_ISDIR(status.st_mode) ? "a folder" : "not a file");
  return status;
}

Digest tally_key(const std::filesystem::path& path, std::string_view recipe) {
  return Hasher().add(path.native()).add(recipe).digest();
}

/// A decoder's own words about a file of quite another kind would only mislead.
Library::Decoded decode_or_name(ByteView bytes, const Digest& digest, const Library::Decoder& decode) {
  const std::optional<ForeignKind> foreign = foreign_kind_of(bytes);
  try {
    if (!foreign || foreign->role != ForeignKind::Role::stand_in) return decode(bytes, digest);
  } catch (const Error& error) {
    if (!foreign || error.fault() == Fault::machine) throw;
  }
  throw bad_input("{}", foreign->complaint());
}

}  // namespace

class Library::Cache {
 public:
  struct Entry {
    Digest key;
    std::size_t counted_bytes = 0;      ///< Guarded by the cache's lock.
    std::weak_ptr<const void> watched;  ///< The content, for those that hold only the cache's lock.
    std::mutex filling;                 ///< Guards the rest: a second thread waits for the first one's work.
    std::shared_ptr<const void> content;
    Digest digest;
    std::optional<Digest> version;  ///< Of the file, if no other bytes can have had it.
  };

  explicit Cache(std::size_t capacity) : capacity_(capacity) {}

  std::shared_ptr<Entry> entry(const Digest& key) {
    const std::lock_guard lock(mutex_);
    const auto [place, is_new] = places_.try_emplace(key);
    if (is_new) {
      by_use_.push_front(std::make_shared<Entry>());
      by_use_.front()->key = key;
      place->second = by_use_.begin();
      // One that fails to decode is never filled.
      held_ += by_use_.front()->counted_bytes = bytes_of_an_entry;
    }
    by_use_.splice(by_use_.begin(), by_use_, place->second);
    return by_use_.front();
  }

  /// Counts a newly filled or refilled entry, and makes room for it.
  void count(Entry& entry, std::size_t bytes) {
    const std::lock_guard lock(mutex_);
    ++reads;
    const auto place = places_.find(entry.key);
    if (place == places_.end() || place->second->get() != &entry) return;
    held_ -= entry.counted_bytes;
    entry.counted_bytes = bytes + bytes_of_an_entry;
    entry.watched = entry.content;
    held_ += entry.counted_bytes;
    for (auto oldest = by_use_.end(); held_ > capacity_ && oldest != by_use_.begin();) {
      --oldest;
      // Dropping what is still in use would free nothing, and it would be decoded again.
      if (oldest->get() == &entry || (*oldest)->watched.use_count() > 1) continue;
      held_ -= (*oldest)->counted_bytes;
      places_.erase((*oldest)->key);
      oldest = by_use_.erase(oldest);
    }
  }

  std::atomic<std::int64_t> reads = 0;

 private:
  static constexpr std::size_t bytes_of_an_entry = 512;

  std::mutex mutex_;
  std::size_t capacity_;
  std::size_t held_ = 0;
  std::list<std::shared_ptr<Entry>> by_use_;
  std::unordered_map<Digest, std::list<std::shared_ptr<Entry>>::iterator> places_;
};

Library::Library(std::size_t capacity, Options options)
    : options_(std::move(options)),
      cache_(std::make_shared<Cache>(capacity)),
      typesetter_(std::make_shared<text::Typesetter>()) {}
Library::Library(const Library& shared, PictureTally& tally)
    : options_(shared.options_),
      observer_(shared.observer_),
      cache_(shared.cache_),
      typesetter_(shared.typesetter_),
      tally_(&tally) {}
Library::Library(const Library& shared, ReadRoot root)
    : options_(shared.options_), observer_(shared.observer_), cache_(shared.cache_), typesetter_(shared.typesetter_) {
  options_.root = std::move(root);
}
Library::~Library() = default;

bool Library::has_file(const std::filesystem::path& path) const {
  root().require(path);
  if (observer_) observer_(path);
  std::error_code absent;
  return std::filesystem::is_regular_file(path, absent);
}

std::int64_t Library::reads() const { return cache_->reads; }

Loaded<image::Picture> Library::picture(const std::filesystem::path& path) {
  return load_picture(*this, path, std::nullopt);
}

std::function<void(std::int64_t)> Library::admission(const std::filesystem::path& path, std::string_view recipe) const {
  if (tally_ == nullptr) return {};
  return [tally = tally_, key = tally_key(path, recipe)](std::int64_t pixels) { tally->admit(key, pixels); };
}

void Library::count_picture(const Digest& picture, std::int64_t pixels) const {
  if (tally_ != nullptr) tally_->count(picture, pixels);
}

Loaded<void> Library::load_tallied(const std::filesystem::path& path, std::string_view recipe, const Decoder& decode) {
  const Digest key = tally_key(path, recipe);
  if (tally_ != nullptr) tally_->check_worth_reading(key);
  Loaded<void> loaded = load_any(path, recipe, decode);
  count_picture(key, static_cast<const image::Picture*>(loaded.content.get())->bitmap.size().area());
  return loaded;
}

Loaded<void> Library::load_any(const std::filesystem::path& path, std::string_view recipe, const Decoder& decode) {
  try {
    if (observer_) observer_(path);
    const struct stat status = status_of(path);
    const std::shared_ptr<Cache::Entry> entry =
        cache_->entry(Hasher().add(recipe).add(status.st_dev).add(status.st_ino).digest());
    const std::lock_guard lock(entry->filling);
    if (const Digest version = version_of(status); entry->version != version) {
      const bool is_settled = !may_change_unseen(status);
      const Bytes bytes = read_file(path);
      if (const Digest digest = Digest::of(bytes); !entry->content || digest != entry->digest) {
        Decoded decoded = decode_or_name(bytes, digest, decode);
        entry->digest = digest;
        entry->content = std::move(decoded.content);
        cache_->count(*entry, decoded.bytes);
      }
      entry->version = is_settled ? std::optional(version) : std::nullopt;
    }
    return {entry->content, {path, entry->digest}};
  } catch (const Error& error) {
    throw error.at({.file = path.string()});
  }
}

}  // namespace offstage::assets
