#include "assets/pictures/picture.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <system_error>
#include <utility>

#include "assets/pictures/animated_picture.hpp"
#include "assets/pictures/lazy_picture.hpp"
#include "assets/pictures/svg_picture.hpp"
#include "base/io/files.hpp"
#include "base/io/missing_file.hpp"
#include "image/codec/decode.hpp"
#include "image/codec/player.hpp"
#include "image/svg/svg_source.hpp"

namespace offstage::assets {
namespace {

/// All that it takes to decode a picture file later.
struct EncodedPicture {
  image::PictureHeader header;
  image::DecodeOptions options;
  std::shared_ptr<const Bytes> alpha_file;  ///< What the options point into.
  bool is_svg = false;                      ///< Then nothing else is known.
  std::optional<Bytes> bytes;

  mutable std::mutex mutex;  ///< Guards what follows.
  /// By path. Scenes that are alive together share one, and with it the pixels that it holds.
  mutable std::map<std::filesystem::path, std::weak_ptr<const image::Picture>> pictures;

  image::Pixels decode(const File& file, int reduction) const {
    if (bytes) return image::decode_pixels(*bytes, options, reduction);
    return image::decode_pixels(read_again(file), options, reduction);
  }

  Bytes read_again(const File& file) const {
    if (bytes) return *bytes;
    Bytes again = read_file(file.path);
    if (Digest::of(again) != file.digest) throw bad_input("it changed during the run");
    return again;
  }
};

image::SharedPicture playing_picture(const Loaded<EncodedPicture>& loaded, const Place& place) {
  struct Playing {
    std::mutex starting;
    std::optional<image::Player> player;
  };
  const auto decode = [loaded, place, playing = std::make_shared<Playing>()](std::int64_t frame) {
    try {
      std::unique_lock lock(playing->starting);
      image::Player& player =
          playing->player ? *playing->player
                          : playing->player.emplace(loaded.content->read_again(loaded.file), loaded.content->options);
      lock.unlock();
      return image::frame_pixels(player.frame(frame));
    } catch (const Error& error) {
      throw error.at(place);
    }
  };
  return animated_picture(loaded.content->header.info, loaded.content->header.timeline, decode);
}

image::SharedPicture lazy_picture(const Library& library, const Loaded<EncodedPicture>& loaded, const Place& place) {
  const image::PictureHeader& header = loaded.content->header;
  if (header.timeline) return playing_picture(loaded, place);
  const auto decode = [loaded, place](int reduction) {
    try {
      return loaded.content->decode(loaded.file, reduction);
    } catch (const Error& error) {
      throw error.at(place);
    }
  };
  return std::make_shared<const LazyPicture>(header.info, header.orientation, decode, library.pixels());
}

}  // namespace

Loaded<image::Picture> load_picture(Library& library, const std::filesystem::path& path,
                                    std::optional<bool> premultiplied) {
  image::DecodeOptions options{.premultiplied = premultiplied, .ccz_key = library.options().ccz_key};
  std::string recipe = "picture";
  if (premultiplied) recipe += *premultiplied ? " premultiplied" : " straight";
  library.root().require(path);  // Before its alpha file, so that the message names this one.
  const Loaded<Bytes> alpha = load_alpha_file(library, path);
  if (alpha.content) {
    options.alpha_file = *alpha.content;
    recipe += " " + alpha.file.digest.hex();
  }
  const auto read = [&](ByteView bytes, const Digest& digest) {
    if (image::is_svg(bytes))
      return Library::Decoded{std::make_shared<EncodedPicture>(image::PictureHeader{}, options, nullptr, true)};
    const auto file =
        std::make_shared<EncodedPicture>(image::read_header(bytes, digest, options), options, alpha.content);
    if (library.options().holds_picture_files) file->bytes.emplace(bytes.begin(), bytes.end());
    return Library::Decoded{file, sizeof *file + (file->bytes ? bytes.size() : 0)};
  };
  const Loaded<EncodedPicture> loaded = library.load<EncodedPicture>(path, recipe, read);
  if (loaded.content->is_svg) {
    Loaded<image::Picture> svg = load_svg(library, path);
    library.note_picture(svg.content->digest, svg.content);
    return svg;
  }

  const std::lock_guard lock(loaded.content->mutex);
  std::weak_ptr<const image::Picture>& shared = loaded.content->pictures[path];
  image::SharedPicture picture = shared.lock();
  if (!picture) shared = picture = lazy_picture(library, loaded, {.file = path.string()});
  library.note_picture(Hasher().add(path.native()).add(recipe).digest(), picture);
  return {picture, loaded.file};
}

image::SharedPicture embedded_picture(Library& library, Bytes file, const std::filesystem::path& folder,
                                      const Place& place, std::optional<bool> premultiplied) {
  if (image::is_svg(file)) return embedded_svg(library, file, folder, place);
  const image::DecodeOptions options{.premultiplied = premultiplied, .ccz_key = library.options().ccz_key};
  const auto held = std::make_shared<EncodedPicture>(image::read_header(file, Digest::of(file), options), options);
  held->bytes = std::move(file);
  return lazy_picture(library, {held}, place);
}

std::vector<Diagnostic> picture_warnings(const std::filesystem::path& path, const image::Warnings& warnings) {
  std::vector<Diagnostic> placed;
  placed.reserve(warnings.size());
  for (const std::string& warning : warnings) placed.push_back({{.file = path.string()}, warning});
  return placed;
}

std::optional<std::filesystem::path> find_named_picture(const Library& library, const std::filesystem::path& owner,
                                                        std::string name) {
  if (name.empty()) return std::nullopt;
  std::ranges::replace(name, '\\', '/');
  std::filesystem::path named = owner.parent_path() / name;
  std::filesystem::path beside = owner.parent_path() / std::filesystem::path(name).filename();
  // Editors write the path that the picture had on the artist's machine, which is outside any root.
  if (library.root().holds(named) && library.has_file(named)) return named;
  if (library.has_file(beside)) return beside;
  library.root().require(named);
  return std::nullopt;
}

std::string named_picture_hint(const std::filesystem::path& owner, std::string name) {
  if (name.empty()) return "";
  std::ranges::replace(name, '\\', '/');
  const std::string hint = missing_file_hint(owner.parent_path() / name);
  return hint.empty() ? missing_file_hint(owner.parent_path() / std::filesystem::path(name).filename()) : hint;
}

Loaded<Bytes> load_alpha_file(Library& library, const std::filesystem::path& picture) {
  if (picture.extension() != ".pkm" && picture.extension() != ".PKM") return {};
  const std::filesystem::path path = picture.native() + "@alpha";
  if (!library.has_file(path)) return {};
  return load_bytes(library, path);
}

Loaded<Bytes> load_bytes(Library& library, const std::filesystem::path& path, Owner owner) {
  const auto copy = [](ByteView bytes, const Digest& /*digest*/) {
    return Library::Decoded{std::make_shared<const Bytes>(bytes.begin(), bytes.end()), bytes.size()};
  };
  return library.load<Bytes>(path, "bytes", copy, owner);
}

}  // namespace offstage::assets
