#include "assets/emitter.hpp"

#include <algorithm>
#include <cmath>

#include "assets/pictures/picture.hpp"
#include "base/error.hpp"
#include "base/strings/base64.hpp"
#include "base/strings/data_uri.hpp"
#include "base/strings/spelling.hpp"
#include "image/codec/encode.hpp"
#include "image/codec/unwrap.hpp"
#include "spec/plist.hpp"

namespace offstage::assets {
namespace {

/// Like the engine, it takes an empty string for 0.
std::optional<double> emitter_number(const spec::Value& value) {
  if (value.is_string() && (value.string().empty() || value.string() == "false")) return 0;
  if (value.is_string() && value.string() == "true") return 1;
  return spec::loose_number(value);
}

Emitter read_emitter(const spec::Document& document) {
  if (!is_emitter(document)) throw bad_input(R"(not a particle plist: it has no "maxParticles")");
  Emitter emitter;
  for (const auto& [key, value, offset] : document.root.members()) {
    const bool is_text = key == "textureFileName" || key == "textureImageData" || key == "configName";
    if (const std::optional<double> number = is_text ? std::nullopt : emitter_number(value)) {
      emitter.numbers[key] = *number;
    } else {
      emitter.others[key] = value.is_string() ? value.string() : value.describe();
    }
  }
  if (!emitter.text("configName").empty()) {
    for (const char* key : {"maxRadius", "minRadius", "rotatePerSecond"}) {
      if (emitter.numbers.contains(key)) emitter.numbers[key] = std::trunc(emitter.numbers[key]);
    }
  }
  return emitter;
}

Library::Decoded decode_embedded(Library& library, std::string_view base64, const std::filesystem::path& path) {
  try {
    return {embedded_picture(library, image::unwrap(from_base64(base64)), path.parent_path(), {.file = path.string()}),
            base64.size()};
  } catch (const Error& error) {
    throw Error(error.fault(), fmt::format("textureImageData: {}", error.what()));
  }
}

}  // namespace

double Emitter::number(std::string_view key) const {
  const auto found = numbers.find(key);
  return found == numbers.end() ? 0 : found->second;
}

std::string_view Emitter::text(std::string_view key) const {
  const auto found = others.find(key);
  return found == others.end() ? std::string_view() : found->second;
}

double Emitter::longest_life() const {
  return std::max(0.0, number("particleLifespan") + std::abs(number("particleLifespanVariance")));
}

bool is_emitter(const spec::Document& document) {
  return document.root.find("maxParticles") != nullptr || document.root.find("particleLifespan") != nullptr;
}

Loaded<Emitter> load_emitter(Library& library, const std::filesystem::path& path) {
  return library.load<Emitter>(path, "emitter", [&](ByteView bytes, const Digest& /*digest*/) {
    return Library::Decoded{std::make_shared<const Emitter>(read_emitter(spec::parse_plist(bytes, path.string()))),
                            bytes.size()};
  });
}

Loaded<image::Picture> load_emitter_picture(Library& library, const Loaded<Emitter>& emitter) {
  const std::filesystem::path& path = emitter.file.path;
  const std::string name(emitter.content->text("textureFileName"));
  const std::string_view embedded = emitter.content->text("textureImageData");
  if (const auto found = find_named_picture(library, path, name)) return load_picture(library, *found);
  if (const auto lack = lack_of_picture(library, emitter)) throw bad_input("{}", *lack).at({.file = path.string()});
  Loaded<image::Picture> picture = library.load<image::Picture>(
      path, "emitter's picture", [&](ByteView, const Digest&) { return decode_embedded(library, embedded, path); });
  library.note_picture(picture.content->digest, picture.content);
  return picture;
}

std::optional<std::string> lack_of_picture(const Library& library, const Loaded<Emitter>& emitter) {
  const std::filesystem::path& path = emitter.file.path;
  const std::string name(emitter.content->text("textureFileName"));
  if (!emitter.content->text("textureImageData").empty() || find_named_picture(library, path, name))
    return std::nullopt;
  if (name.empty()) return R"(it has neither "textureFileName" nor "textureImageData")";
  return fmt::format("its picture {} is missing, and none is embedded{}", in_quotes(name),
                     named_picture_hint(path, name));
}

std::string soft_dot_uri() {
  constexpr int side = 64;
  image::Bitmap disc({side, side});
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const Vec2 from_middle = Vec2{x + 0.5, y + 0.5} * (2.0 / side) - Vec2{1, 1};
      const double nearness = std::max(0.0, 1 - dot(from_middle, from_middle));
      const auto level = static_cast<std::uint8_t>(std::lround(255 * nearness * nearness));
      disc.row(y)[x] = {level, level, level, level};
    }
  }
  // Unlike a PNG's, these bytes are the same on every machine, and a golden's record holds their digest.
  return to_data_uri("image/x-tga", image::Encoder().encode(disc, {.format = image::Format::tga}));
}

}  // namespace offstage::assets
