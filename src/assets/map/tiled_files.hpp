#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "assets/map/cells.hpp"
#include "assets/map/tiled_document.hpp"
#include "geometry/color.hpp"

/// What Tiled's files say, before any file that they name is read. Each `offset` is where a thing is written.
namespace offstage::assets::tiled {

/// The size of any number but a gid, and the pixels along a side of a map. Sums of a few still fit an int.
inline constexpr int max_number = 1 << 27;

struct Image {
  std::string name;
  std::string base64;  ///< Of a file that is embedded, and so has no name.
  std::optional<Color> transparent;
  int stated_width = 0;
  spec::Offset offset = 0;

  bool exists() const { return !name.empty() || !base64.empty(); }
};

struct Frame {
  std::uint32_t tile = 0;
  int milliseconds = 0;
  spec::Offset offset = 0;
};

struct Tile {
  Image image;       ///< In a collection.
  PixelRect region;  ///< Of that. A side of 0 is the picture's.
  std::vector<Frame> animation;
};

struct Tileset {
  std::string name;
  Image sheet;
  PixelSize tile;
  int margin = 0;
  int spacing = 0;
  Vec2 shift;
  std::optional<Vec2> object_anchor;  ///< (0, 0) is the top-left, and (1, 1) the bottom-right.
  bool fills_cell = false;
  bool keeps_shape = false;
  std::map<std::uint32_t, Tile> tiles;  ///< Those that something is said of.
};

struct TilesetUse {
  std::uint32_t first_gid = 1;
  std::variant<std::string, Tileset> tileset;  ///< Or its file's name.
  spec::Offset offset = 0;
};

struct Text {
  std::string text;
  std::string family;
  double size = 16;
  Color color = Color::black();
  Vec2 align;  ///< The share of the spare room that lies before it.
  bool wraps = false;
  bool bold = false;
  bool italic = false;
  bool underline = false;
  bool strike = false;
  bool kerns = true;
};

/// What it leaves out is its template's.
struct Object {
  std::string template_name;
  Vec2 position;
  std::optional<Gid> gid;
  std::optional<double> width;
  std::optional<double> height;
  std::optional<double> rotation;
  std::optional<double> opacity;
  std::optional<bool> visible;
  std::shared_ptr<const Text> text;
  spec::Offset offset = 0;
};

struct Picture {
  Image image;
  bool repeats_x = false;
  bool repeats_y = false;
};

struct Layer {
  struct Group {};

  std::string name;
  std::string path;                   ///< With the names of its groups: `town/roofs`.
  std::optional<std::size_t> parent;  ///< An earlier layer.
  bool visible = true;
  Vec2 shift;                                                        ///< With its groups', like the next.
  Color tint = Color::white();                                       ///< Its alpha has the opacity in it.
  std::variant<Group, Cells, std::vector<Object>, Picture> content;  ///< Objects are in the order of drawing.
  spec::Offset offset = 0;
};

struct Map {
  MapGrid grid;
  Rect box;
  Color background;
  std::vector<TilesetUse> tilesets;  ///< By rising gid.
  std::vector<Layer> layers;         ///< From back to front.
};

struct Template {
  Object object;
  std::vector<TilesetUse> tilesets;  ///< One at most.
};

/// What was read, with the text to place remarks in.
template <class Content>
struct Parsed {
  Content content;
  spec::Document source;
  std::vector<Diagnostic> warnings;
};

// Each throws all of the file's mistakes at once.
Parsed<Map> read_map(TiledDocument document);
Parsed<Tileset> read_tileset(TiledDocument document);
Parsed<Template> read_template(TiledDocument document);

}  // namespace offstage::assets::tiled
