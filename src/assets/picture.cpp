#include "assets/picture.hpp"

#include <algorithm>
#include <system_error>

#include "base/missing_file.hpp"
#include "image/codec/decode.hpp"

namespace offstage::assets {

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
  options.admit = library.admission(path, recipe);
  return library.load<image::Picture>(path, recipe, [&](ByteView bytes, const Digest& digest) {
    const auto picture = std::make_shared<const image::Picture>(image::decode_picture(bytes, digest, options));
    return Library::Decoded{picture, picture->bitmap.pixels().size_bytes()};
  });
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
  return library.load<Bytes>(path, "bytes", [](ByteView bytes, const Digest& /*digest*/) {
    return Library::Decoded{std::make_shared<const Bytes>(bytes.begin(), bytes.end()), bytes.size()};
  });
}

}  // namespace offstage::assets
