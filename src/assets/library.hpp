#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include "base/bytes.hpp"
#include "base/digest.hpp"
#include "base/read_root.hpp"
#include "image/bitmap.hpp"

namespace offstage::text {
class Typesetter;
}

namespace offstage::assets {

class PictureTally;

/// A file as it was when it was read.
struct File {
  std::filesystem::path path;
  Digest digest;
};

template <class Content>
struct Loaded {
  std::shared_ptr<const Content> content;
  File file;
};

/// What the user has said about how files are read.
struct Options {
  bool allows_missing_glyphs = false;  ///< A character that no font has is a box and a warning, not an error.
  std::optional<std::array<std::uint32_t, 4>> ccz_key;  ///< Opens encrypted CCZ files.
  ReadRoot root;
};

/// The root confines only the user's files. The machine's are installed fonts.
enum class Owner : std::uint8_t { user, machine };

/// Reads and decodes each file once, for any number of threads. A file that has changed on disk is read again, and
/// what was used longest ago is dropped when the whole grows past a bound. Errors name the file.
class Library {
 public:
  /// What a decoder makes of a file, and about how much memory that takes.
  struct Decoded {
    std::shared_ptr<const void> content;
    std::size_t bytes = 0;
  };
  using Decoder = std::function<Decoded(ByteView, const Digest&)>;

  static constexpr std::size_t default_capacity = std::size_t{96} << 20U;

  explicit Library(std::size_t capacity = default_capacity, Options options = {});
  /// The same files and cache, for one thread. The pictures that it loads go into `tally`, which outlives it.
  Library(const Library& shared, PictureTally& tally);
  /// The same cache, under another root.
  Library(const Library& shared, ReadRoot root);
  Library(const Library&) = delete;
  Library& operator=(const Library&) = delete;
  ~Library();

  const Options& options() const { return options_; }
  const ReadRoot& root() const { return options_.root; }

  /// Scenes keep it, as they may outlive the library.
  const std::shared_ptr<text::Typesetter>& typesetter() const { return typesetter_; }

  Loaded<image::Picture> picture(const std::filesystem::path& path);

  /// `recipe` names the decoder and its options: one recipe always gives one type.
  template <class Content>
  Loaded<Content> load(const std::filesystem::path& path, std::string_view recipe, const Decoder& decode,
                       Owner owner = Owner::user) {
    if (owner == Owner::user) root().require(path);
    Loaded<void> loaded =
        std::same_as<Content, image::Picture> ? load_tallied(path, recipe, decode) : load_any(path, recipe, decode);
    return {std::static_pointer_cast<const Content>(loaded.content), std::move(loaded.file)};
  }

  /// What the decoder of a picture calls with its pixels, before it decodes them. It is empty without a tally.
  std::function<void(std::int64_t)> admission(const std::filesystem::path& path, std::string_view recipe) const;
  /// For a picture that is made of others when it is drawn.
  void count_picture(const Digest& picture, std::int64_t pixels) const;

  /// Has `observer` told of each path before it is looked at, found or not. Call it while nothing loads.
  void observe(std::function<void(const std::filesystem::path&)> observer) { observer_ = std::move(observer); }
  /// For choosing among places where a file may lie. One outside the root is bad input.
  bool has_file(const std::filesystem::path& path) const;

  /// How many times a file has been decoded.
  std::int64_t reads() const;

 private:
  Loaded<void> load_any(const std::filesystem::path& path, std::string_view recipe, const Decoder& decode);
  Loaded<void> load_tallied(const std::filesystem::path& path, std::string_view recipe, const Decoder& decode);

  Options options_;
  std::function<void(const std::filesystem::path&)> observer_;
  class Cache;
  std::shared_ptr<Cache> cache_;
  std::shared_ptr<text::Typesetter> typesetter_;
  PictureTally* tally_ = nullptr;
};

}  // namespace offstage::assets
