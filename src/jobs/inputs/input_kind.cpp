#include "jobs/inputs/input_kind.hpp"

#include "assets/emitter.hpp"
#include "base/files.hpp"
#include "base/paths.hpp"
#include "image/codec/jpeg/jpeg_reader.hpp"
#include "image/codec/png/png_chunks.hpp"
#include "image/codec/thumbnail.hpp"
#include "image/codec/unreadable_variant.hpp"
#include "jobs/inputs/loader.hpp"

namespace offstage::jobs {
namespace {

namespace fs = std::filesystem;

std::optional<ForeignKind> foreign_kind_of_json(const spec::Value& root) {
  using Role = ForeignKind::Role;
  const auto has = [&](std::string_view key) { return root.find(key) != nullptr; };
  if (has("tilewidth") && has("layers")) return ForeignKind{Role::map, "a Tiled map"};
  if (has("tilewidth") && has("tilecount")) return ForeignKind{Role::map, "a Tiled tileset"};
  const spec::Value* const pages = root.find("textures");
  if (pages != nullptr && pages->is_array() && !pages->items().empty() && pages->items().front().find("frames")) {
    return ForeignKind{Role::atlas, "a Phaser multi-atlas"};
  }
  return std::nullopt;
}

FileKind kind_of_document(const fs::path& path, Loader& loader) {
  try {
    const std::shared_ptr<const spec::Document> document = loader.document(path);
    const bool is_plist = ending_of(path) == ".plist";
    if (!is_plist && document->root.find("nodes") != nullptr) return {InputKind::scene};
    if (assets::is_atlas(*document)) return {InputKind::atlas};
    if ((is_plist || !is_document_name(path)) && assets::is_emitter(*document)) return {InputKind::emitter};
    const spec::Value* const size = is_plist ? nullptr : document->root.find("size");
    if (size == nullptr) return {.foreign = foreign_kind_of_json(document->root)};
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

}  // namespace

bool is_document_name(const fs::path& name) {
  const std::string ending = ending_of(name);
  return ending == ".json" || ending == ".jsonc" || ending == ".plist";
}

FileKind kind_of_named_file(const fs::path& path, Loader& loader) {
  if (is_document_name(path)) return kind_of_document(path, loader);
  const Bytes head = read_head(path);
  // A raw photo starts as a TIFF does, and an SVGZ as any gzip file.
  const std::optional<ForeignKind> foreign = head.empty() ? std::nullopt : foreign_kind_of(head, path);
  if (foreign && !image::is_png(head) && !image::is_jpeg(head)) return {.foreign = foreign};
  if (image::is_picture_name(path) || image::is_picture(head)) return {InputKind::picture};
  return kind_of_document(path, loader);
}

FileKind kind_of_found_file(const fs::path& path, Loader& loader) {
  if (is_document_name(path)) return kind_of_document(path, loader);
  const Bytes head = read_head(path);
  const bool is_named_so = image::is_picture_name(path) || !path.has_extension();
  if (const auto variant = image::unreadable_variant_of(head); variant && is_named_so) return {.foreign = variant};
  if (image::is_png(head) || image::is_jpeg(head)) {
    return {.input = InputKind::picture, .is_doubtful = !is_named_so};
  }
  if (const std::optional<ForeignKind> foreign = foreign_kind_of_file(path, head)) return {.foreign = foreign};
  if (image::is_picture_name(path) || (!path.has_extension() && image::is_picture(head))) return {InputKind::picture};
  return {};
}

}  // namespace offstage::jobs
