#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "assets/library.hpp"
#include "assets/map/tiled_files.hpp"
#include "geometry/affine.hpp"

namespace offstage::assets {

struct MapTile {
  struct Frame {
    image::SharedPicture picture;
    PixelRect region;
    std::int64_t end = 0;  ///< In milliseconds from the start of a round.
  };

  std::vector<Frame> frames;  ///< At least one.
  bool loops = false;         ///< If not, the last frame stays.
  Vec2 size;
  Vec2 shift;
  Vec2 object_anchor;
  bool fills_cell = false;
  bool keeps_shape = false;

  std::size_t frame_at(double seconds) const;
  /// From the pixels of a frame to where `gid` turns them in `box`.
  Affine placement(const Frame& frame, const Rect& box, Gid gid, const MapGrid& grid) const;
};

struct MapObject {
  Rect box;
  Affine transform;  ///< From the space of `box` to the layer's.
  double opacity = 1;
  Gid gid;
  std::shared_ptr<const MapTile> tile;
  std::shared_ptr<const tiled::Text> text;  ///< If there is no tile.
  spec::Offset offset = 0;
};

struct MapLayer {
  struct Tiles {
    const Cells* cells;
    std::vector<std::shared_ptr<const MapTile>> tiles;  ///< One for each of its uses.
  };
  using Objects = std::vector<MapObject>;
  struct Picture {
    image::SharedPicture picture;
    bool repeats_x = false;
    bool repeats_y = false;
  };

  std::string path;
  Vec2 shift;  ///< From its space to the map's box.
  Color tint;
  std::variant<Tiles, Objects, Picture> content;
  Digest digest;  ///< Of what the map says of it, but for its cells.
};

/// A Tiled map with all that it names, ready to be drawn.
struct TileMap {
  std::shared_ptr<const tiled::Parsed<tiled::Map>> written;  ///< What the layers point into.
  PixelSize size;
  double seconds = 0;            ///< After which all of its tiles' animations have come round. 0 if it has none.
  std::vector<MapLayer> layers;  ///< Those that are shown, from back to front.

  std::vector<File> files;  ///< Its own, and then its tilesets and templates.
  std::vector<Loaded<image::Picture>> pictures;
  std::vector<Diagnostic> warnings;
  Digest digest;  ///< Of all those.

  const MapGrid& grid() const { return written->content.grid; }
};

/// Whether JSON is a map of Tiled's.
bool is_tile_map(const spec::Document& document);
/// Whether the start of a file is of a map in XML.
bool is_xml_tile_map(ByteView head);

/// `shown` names layers or groups, which are then shown even if they are hidden; without it, the visible ones are.
/// No pixel is decoded. It throws all the mistakes at once.
std::shared_ptr<const TileMap> load_tile_map(Library& library, const std::filesystem::path& path,
                                             const std::optional<std::vector<std::string>>& shown = {});

}  // namespace offstage::assets
