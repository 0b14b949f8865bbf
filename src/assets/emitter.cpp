#include "assets/emitter.hpp"

#include <algorithm>
#include <cmath>

#include "assets/picture.hpp"
#include "base/base64.hpp"
#include "base/error.hpp"
#include "base/spelling.hpp"
#include "image/codec/decode.hpp"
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

Library::Decoded decode_embedded(std::string_view base64, const image::DecodeOptions& options) {
  try {
    const Bytes bytes = image::unwrap(from_base64(base64));
    const auto picture =
        std::make_shared<const image::Picture>(image::decode_picture(bytes, Digest::of(bytes), options));
    return {picture, picture->bitmap.pixels().size_bytes()};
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
  if (const auto found = find_named_picture(library, path, name)) return library.picture(*found);
  if (!embedded.empty()) {
    constexpr std::string_view recipe = "emitter's picture";
    const image::DecodeOptions options{.admit = library.admission(path, recipe)};
    return library.load<image::Picture>(path, recipe,
                                        [&](ByteView, const Digest&) { return decode_embedded(embedded, options); });
  }
  if (!name.empty()) {
    throw bad_input("its picture {} is missing, and none is embedded{}", in_quotes(name),
                    named_picture_hint(path, name))
        .at({.file = path.string()});
  }
  throw bad_input(R"(it has neither "textureFileName" nor "textureImageData")").at({.file = path.string()});
}

}  // namespace offstage::assets
