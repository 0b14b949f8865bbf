#include "assets/picture.hpp"

#include <algorithm>
#include <system_error>

#include "image/decode.hpp"

namespace offstage::assets {

Loaded<image::Picture> load_picture(Library& library, const std::filesystem::path& path,
                                    std::optional<bool> premultiplied) {
  image::DecodeOptions options{.premultiplied = premultiplied, .ccz_key = library.options().ccz_key};
  std::string recipe = "picture";
  if (premultiplied) recipe += *premultiplied ? " premultiplied" : " straight";
  const Loaded<Bytes> alpha = load_alpha_file(library, path);
  if (alpha.content) {
    options.alpha_file = *alpha.content;
    recipe += " " + alpha.file.digest.hex();
  }
  return library.load<image::Picture>(path, recipe, [&](ByteView bytes, const Digest& digest) {
    const auto picture = std::make_shared<const image::Picture>(image::decode_picture(bytes, digest, options));
    return Library::Decoded{picture, picture->bitmap.pixels().size_bytes()};
  });
}

std::optional<std::filesystem::path> find_named_picture(const Library& library, const std::filesystem::path& owner,
                                                        std::string name) {
  std::ranges::replace(name, '\\', '/');
  for (const std::filesystem::path& place : {std::filesystem::path(name), std::filesystem::path(name).filename()}) {
    if (library.has_file(owner.parent_path() / place)) return owner.parent_path() / place;
  }
  return std::nullopt;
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
