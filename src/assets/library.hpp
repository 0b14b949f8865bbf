#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include "base/bytes.hpp"
#include "base/digest.hpp"
#include "base/io/read_root.hpp"
#include "image/picture.hpp"

namespace offstage::text {
class Typesetter;
}

namespace offstage::assets {

class Cache;
struct PixelCache;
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

/// How files are read.
struct Options {
  bool allows_missing_glyphs = false;  ///< A character that no font has is a box and a warning, not an error.
  std::optional<std::array<std::uint32_t, 4>> ccz_key;  ///< Opens encrypted CCZ files.
  ReadRoot root;
  /// Whether a picture keeps its file's bytes. If not, the file is read again to be decoded, and must not have changed.
  bool holds_picture_files = false;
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
  using PictureObserver = std::function<void(const image::SharedPicture&)>;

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

  /// Where pictures keep their pixels.
  const std::shared_ptr<PixelCache>& pixels() const { return pixels_; }
  /// Null unless one scene's pictures are being added up.
  PictureTally* tally() const { return tally_; }

  /// `recipe` names the decoder and its options: one recipe always gives one type.
  template <class Content>
  Loaded<Content> load(const std::filesystem::path& path, std::string_view recipe, const Decoder& decode,
                       Owner owner = Owner::user) {
    if (owner == Owner::user) root().require(path);
    Loaded<void> loaded = load_any(path, recipe, decode);
    return {std::static_pointer_cast<const Content>(loaded.content), std::move(loaded.file)};
  }

  /// Has `observer` told of each path before it is looked at, found or not. Call it while nothing loads.
  void observe(std::function<void(const std::filesystem::path&)> observer) { observer_ = std::move(observer); }
  /// The same, for each picture file once its header is read.
  void observe_pictures(PictureObserver observer) { picture_observer_ = std::move(observer); }
  /// Tells that observer and any tally. `name` tells the picture from the scene's others.
  void note_picture(const Digest& name, const image::SharedPicture& picture) const;
  /// For choosing among places where a file may lie. One outside the root is bad input.
  bool has_file(const std::filesystem::path& path) const;

  /// How many times a file has been decoded.
  std::int64_t reads() const;

 private:
  Loaded<void> load_any(const std::filesystem::path& path, std::string_view recipe, const Decoder& decode);

  Options options_;
  std::function<void(const std::filesystem::path&)> observer_;
  std::shared_ptr<Cache> cache_;
  std::shared_ptr<PixelCache> pixels_;
  std::shared_ptr<text::Typesetter> typesetter_;
  PictureTally* tally_ = nullptr;
  PictureObserver picture_observer_;
};

}  // namespace offstage::assets
