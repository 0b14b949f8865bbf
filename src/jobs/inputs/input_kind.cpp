#include "jobs/inputs/input_kind.hpp"

#include <algorithm>
#include <array>

#include "assets/atlas_reader.hpp"
#include "assets/emitter.hpp"
#include "assets/fonts/bmfont.hpp"
#include "assets/fonts/fonts.hpp"
#include "assets/map/tile_map.hpp"
#include "base/io/files.hpp"
#include "base/io/paths.hpp"
#include "base/strings/xml_root.hpp"
#include "image/codec/formats.hpp"
#include "image/codec/jpeg/jpeg_reader.hpp"
#include "image/codec/png/png_chunks.hpp"
#include "image/codec/unreadable_variant.hpp"
#include "jobs/inputs/loader.hpp"
#include "nodes/catalogue.hpp"

namespace offstage::jobs {
namespace {

namespace fs = std::filesystem;

constexpr ForeignKind tileset_kind{ForeignKind::Role::tileset, "a Tiled tileset"};

bool is_map_name(const fs::path& name) { return ending_of(name) == ".tmx" || ending_of(name) == ".tmj"; }

/// Whether `entries` has something in it, and yet nothing that `is_known` holds for.
bool holds_only_strangers(const spec::Value* entries, bool (*is_known)(const spec::Value&)) {
  if (entries == nullptr) return false;
  if (!entries->is_array() && !entries->is_object()) return true;
  return !(entries->items().empty() && entries->members().empty()) &&
         std::ranges::none_of(entries->items(), is_known) &&
         std::ranges::none_of(entries->members(), is_known, &spec::Member::value);
}

bool looks_like_node(const spec::Value& entry) {
  const spec::Value* const type = entry.find("type");
  if (type == nullptr || !type->is_string()) return false;
  return type->string() == "use" ||
         std::ranges::any_of(nodes::catalogue(), [&](const auto& kind) { return kind.name == type->string(); });
}

bool looks_like_atlas_frame(const spec::Value& entry) {
  return std::ranges::any_of(std::array{"frame", "textureRect", "originalWidth", "sourceSize"},
                             [&](const char* key) { return entry.find(key) != nullptr; });
}

/// A game's own data, such as a dialogue's `nodes` or an animation's `frames`.
bool is_other_programs_data(const spec::Value& root) {
  if (root.find("size") != nullptr) return false;
  if (root.find("nodes") != nullptr) return holds_only_strangers(root.find("nodes"), looks_like_node);
  const spec::Value* const meta = root.find("meta");
  const bool names_sheet = root.find("metadata") != nullptr || (meta != nullptr && meta->find("image") != nullptr);
  return !names_sheet && holds_only_strangers(root.find("frames"), looks_like_atlas_frame);
}

FileKind kind_of_document(const fs::path& path, Loader& loader, bool is_named = true) {
  try {
    const std::shared_ptr<const spec::Document> document = loader.document(path);
    const bool is_plist = ending_of(path) == ".plist";
    if (!is_named && !is_plist && is_other_programs_data(document->root)) return {};
    if (!is_plist && document->root.find("nodes") != nullptr) return {InputKind::scene};
    if (assets::is_tile_map(*document)) return {InputKind::map};
    if (document->root.find("chars") != nullptr && document->root.find("common") != nullptr) return {InputKind::font};
    if (assets::is_atlas(*document)) return {InputKind::atlas};
    if ((is_plist || !is_document_name(path)) && assets::is_emitter(*document)) return {InputKind::emitter};
    const spec::Value* const size = is_plist ? nullptr : document->root.find("size");
    if (size == nullptr && document->root.find("tilecount") != nullptr) return {.foreign = tileset_kind};
    if (size == nullptr) return {};
    return {.input = InputKind::scene, .is_doubtful = !size->is_array()};
  } catch (const Error& error) {
    return {.unparsed = error};
  }
}

/// An LFS pointer is taken for what its name says, so that it fails as that input.
std::optional<ForeignKind> foreign_kind_of_file(const fs::path& path, ByteView head) {
  const std::optional<ForeignKind> kind = foreign_kind_of(head, path);
  return kind && kind->role == ForeignKind::Role::stand_in ? foreign_kind_of({}, path) : kind;
}

bool is_shader_name(const fs::path& name) { return ending_of(name) == ".frag" || ending_of(name) == ".glsl"; }

std::optional<InputKind> kind_of_game_file(const fs::path& path, ByteView head) {
  const std::string ending = ending_of(path);
  if (is_map_name(path) || (ending == ".xml" && assets::is_xml_tile_map(head))) return InputKind::map;
  if (is_shader_name(path)) return InputKind::shader;
  if (assets::has_outline_font_ending(path) || ending == ".fnt" || assets::starts_as_bmfont(head))
    return InputKind::font;
  return std::nullopt;
}

}  // namespace

bool is_document_name(const fs::path& name) {
  const std::string ending = ending_of(name);
  return ending == ".json" || ending == ".jsonc" || ending == ".plist";
}

bool is_text_input(const fs::path& path) {
  if (is_map_name(path) || is_shader_name(path)) return true;
  const std::string ending = ending_of(path);
  const bool is_named_so = ending == ".atlas" || ending == ".xml" || ending == ".txt" || ending == ".pack";
  return is_named_so && assets::is_text_atlas(read_head(path), path);
}

FileKind kind_of_named_file(const fs::path& path, Loader& loader) {
  if (is_document_name(path)) return kind_of_document(path, loader);
  const Bytes head = read_head(path);
  if (const std::optional<InputKind> kind = kind_of_game_file(path, head)) return {kind};
  if (assets::is_xml_tile_map(head)) return {InputKind::map};
  if (xml_root_name(head) == "tileset") return {.foreign = tileset_kind};
  // A raw photo starts as a TIFF does, and an SVGZ as any gzip file.
  const std::optional<ForeignKind> foreign = head.empty() ? std::nullopt : foreign_kind_of(head, path);
  if (foreign && !image::is_png(head) && !image::is_jpeg(head)) return {.foreign = foreign};
  if (image::is_picture_name(path) || image::is_picture(head)) return {InputKind::picture};
  if (assets::is_text_atlas(head, path)) return {InputKind::atlas};
  return kind_of_document(path, loader);
}

FileKind kind_of_found_file(const fs::path& path, Loader& loader) {
  if (is_document_name(path)) return kind_of_document(path, loader, false);
  const Bytes head = read_head(path);
  if (const std::optional<InputKind> kind = kind_of_game_file(path, head)) return {kind};
  const bool is_named_so = image::is_picture_name(path) || !path.has_extension();
  if (const auto variant = image::unreadable_variant_of(head); variant && is_named_so) return {.foreign = variant};
  if (image::is_png(head) || image::is_jpeg(head)) {
    return {.input = InputKind::picture, .is_doubtful = !is_named_so};
  }
  if (const std::optional<ForeignKind> foreign = foreign_kind_of_file(path, head)) return {.foreign = foreign};
  if (image::is_picture_name(path) || (!path.has_extension() && image::is_picture(head))) return {InputKind::picture};
  if (ending_of(path) == ".atlas" || assets::is_text_atlas(head, path)) return {InputKind::atlas};
  return {};
}

}  // namespace offstage::jobs
