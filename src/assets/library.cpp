#include "assets/library.hpp"

#include <sys/stat.h>

#include <cerrno>
#include <mutex>
#include <system_error>

#include "assets/cache.hpp"
#include "assets/pictures/picture_tally.hpp"
#include "base/error.hpp"
#include "base/io/file_version.hpp"
#include "base/io/files.hpp"
#include "base/io/foreign_file.hpp"
#include "base/io/missing_file.hpp"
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

Library::Library(std::size_t capacity, Options options)
    : options_(std::move(options)),
      cache_(std::make_shared<Cache>(capacity)),
      pixels_(std::make_shared<PixelCache>(capacity)),
      typesetter_(std::make_shared<text::Typesetter>()) {}
Library::Library(const Library& shared, PictureTally& tally)
    : options_(shared.options_),
      observer_(shared.observer_),
      cache_(shared.cache_),
      pixels_(shared.pixels_),
      typesetter_(shared.typesetter_),
      tally_(&tally),
      picture_observer_(shared.picture_observer_) {}
Library::Library(const Library& shared, ReadRoot root)
    : options_(shared.options_),
      observer_(shared.observer_),
      cache_(shared.cache_),
      pixels_(shared.pixels_),
      typesetter_(shared.typesetter_) {
  options_.root = std::move(root);
}
Library::~Library() = default;

bool Library::has_file(const std::filesystem::path& path) const {
  root().require(path);
  if (observer_) observer_(path);
  std::error_code absent;
  return std::filesystem::is_regular_file(path, absent);
}

void Library::note_picture(const Digest& name, const image::SharedPicture& picture) const {
  if (tally_ != nullptr && tally_->count(name, picture) && picture_observer_) picture_observer_(picture);
}

std::int64_t Library::reads() const { return cache_->fills(); }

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
