#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "assets/map/tile_map.hpp"

namespace offstage::assets {

/// Reads the files that a map names, finds the tiles for its gids, and gathers what is wrong.
class MapTiles {
 public:
  struct Tileset {
    const tiled::Tileset* content = nullptr;  ///< Null if its file has failed, or it is not drawn.
    const spec::Document* source = nullptr;
  };
  /// By first gid.
  using Tilesets = std::map<std::uint32_t, Tileset>;
  struct Template {
    const tiled::Object* object = nullptr;  ///< Null if its file has failed.
    Tilesets tilesets;
  };

  /// Files, pictures and warnings go into `map`.
  MapTiles(Library& library, TileMap& map) : library_(library), map_(map) {}

  Tilesets tilesets(std::span<const tiled::TilesetUse> uses, const spec::Document& owner);
  const Template& template_of(const tiled::Object& object);
  /// Null if it fails.
  image::SharedPicture picture(const tiled::Image& image, const spec::Document& owner);
  /// Null if a file has failed, or it is not drawn. A tile that no tileset has is bad input, with no place.
  std::shared_ptr<const MapTile> tile(const Tilesets& tilesets, Gid gid);

  void fail(const spec::Document& owner, spec::Offset offset, std::string message);
  /// Throws all that has failed.
  void finish();

 private:
  /// What `load` makes of the file that `owner` names, or nothing if that fails.
  template <class Load>
  auto load_named(std::string_view kind, const std::string& name, const spec::Document& owner, spec::Offset offset,
                  const Load& load) -> decltype(load({}));
  template <class Content>
  const tiled::Parsed<Content>* load_file(std::string_view kind, const std::string& name, const spec::Document& owner,
                                          spec::Offset offset, tiled::Parsed<Content> (*read)(TiledDocument));
  /// Its picture is null if that has failed. An id that the tileset lacks is bad input.
  MapTile::Frame still(const Tileset& tileset, std::uint32_t id);
  std::shared_ptr<const MapTile> make_tile(const Tileset& tileset, std::uint32_t id);

  Library& library_;
  TileMap& map_;
  std::vector<std::shared_ptr<const void>> held_;
  std::map<std::string, Template> templates_;
  std::map<const tiled::Image*, image::SharedPicture> pictures_;
  std::map<std::pair<const tiled::Tileset*, std::uint32_t>, std::shared_ptr<const MapTile>> tiles_;
  std::vector<std::pair<const spec::Document*, std::vector<spec::Remark>>> mistakes_;
  std::vector<Diagnostic> failed_files_;
};

/// A map, tileset or template, through the library's cache.
template <class Content>
Loaded<tiled::Parsed<Content>> load_tiled(Library& library, const std::filesystem::path& path, std::string_view kind,
                                          tiled::Parsed<Content> (*read)(TiledDocument)) {
  const auto decode = [&](ByteView bytes, const Digest& /*digest*/) {
    const auto parsed = std::make_shared<const tiled::Parsed<Content>>(read(parse_tiled(bytes, path.string())));
    std::size_t held = 3 * bytes.size();
    if constexpr (std::same_as<Content, tiled::Map>) {
      for (const tiled::Layer& layer : parsed->content.layers) {
        if (const auto* const cells = std::get_if<Cells>(&layer.content)) held += cells->bytes();
      }
    }
    return Library::Decoded{parsed, held};
  };
  // The paths in it start from its name.
  return library.load<tiled::Parsed<Content>>(path, fmt::format("tiled {} {}", kind, path.native()), decode);
}

}  // namespace offstage::assets
