#include "assets/map/tile_map.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "assets/map/map_tiles.hpp"
#include "base/strings/spelling.hpp"
#include "base/strings/xml_root.hpp"

namespace offstage::assets {
namespace {

/// Tiles that are missing from one layer, beyond which they are only counted.
constexpr std::size_t max_missing_told = 10;

/// The length of an animation that is made of several.
class RoundLength {
 public:
  void add(const MapTile& tile) {
    if (tile.frames.size() < 2) return;
    const std::int64_t length = tile.frames.back().end;
    longest_ = std::max(longest_, length);
    if (tile.loops && common_ <= max_common) common_ = length > max_common ? length : std::lcm(common_, length);
  }

  double seconds() const {
    const bool is_common = longest_ > 0 && common_ <= max_common;
    return static_cast<double>(is_common ? std::max(common_, longest_) : longest_) / 1000;
  }

 private:
  /// Rounds that meet later than this are not waited for.
  static constexpr std::int64_t max_common = 60'000;

  std::int64_t longest_ = 0;
  std::int64_t common_ = 1;
};

/// One for each layer.
std::vector<bool> layers_shown(const tiled::Parsed<tiled::Map>& map,
                               const std::optional<std::vector<std::string>>& names) {
  const std::vector<tiled::Layer>& layers = map.content.layers;
  std::vector<bool> shown(layers.size());
  std::vector<std::string_view> known;
  std::vector<Diagnostic> unknown;
  for (const tiled::Layer& layer : layers) known.emplace_back(layer.path);
  for (const std::string& name : names.value_or(std::vector<std::string>())) {
    bool is_found = false;
    for (std::size_t i = 0; i < layers.size(); ++i) {
      if (layers[i].name == name || layers[i].path == name) shown[i] = is_found = true;
    }
    if (is_found) continue;
    std::string hint = spelling_hint(name, known);
    if (hint.empty() && !known.empty() && known.size() <= 12) hint = "; choose from " + alternatives(known);
    unknown.push_back({{.file = map.source.name}, fmt::format("no layer is called {}{}", in_quotes(name), hint)});
  }
  if (!unknown.empty()) throw Error(Fault::input, std::move(unknown));
  for (std::size_t i = 0; i < layers.size(); ++i) {
    if (layers[i].visible && (layers[i].parent ? shown[*layers[i].parent] : !names)) shown[i] = true;
  }
  return shown;
}

class MapAssembler {
 public:
  MapAssembler(Library& library, TileMap& map)
      : map_(map),
        source_(map.written->source),
        tiles_(library, map),
        tilesets_(tiles_.tilesets(map.written->content.tilesets, source_)) {}

  /// The tiles of one that is not shown are still looked for.
  void add(const tiled::Layer& written, bool is_shown) {
    MapLayer layer{written.path, written.shift - map_.written->content.box.origin(), written.tint};
    Hasher said;
    for (const double number :
         {written.shift.x, written.shift.y, layer.tint.red, layer.tint.green, layer.tint.blue, layer.tint.alpha})
      said.add(number + 0.0);
    if (const auto* const cells = std::get_if<Cells>(&written.content)) {
      layer.content = tiles_of(*cells, written, is_shown);
    } else if (const auto* const objects = std::get_if<std::vector<tiled::Object>>(&written.content)) {
      MapLayer::Objects& placed = layer.content.emplace<MapLayer::Objects>();
      for (const tiled::Object& object : *objects) add_object(object, written, placed);
      for (const MapObject& object : placed) {
        if (is_shown && object.tile) round_.add(*object.tile);
        add_to(said, object);
      }
    } else {
      const auto* const picture = std::get_if<tiled::Picture>(&written.content);
      if (picture == nullptr || !is_shown || !picture->image.exists()) return;
      layer.content =
          MapLayer::Picture{tiles_.picture(picture->image, source_), picture->repeats_x, picture->repeats_y};
      said.add(picture->image.name).add(picture->repeats_x).add(picture->repeats_y);
    }
    layer.digest = said.digest();
    if (is_shown) map_.layers.push_back(std::move(layer));
  }

  void finish() {
    tiles_.finish();
    map_.seconds = round_.seconds();
    Hasher all;
    for (const File& file : map_.files) all.add(file.digest);
    for (const Loaded<image::Picture>& picture : map_.pictures) all.add(picture.content->digest);
    map_.digest = all.digest();
  }

 private:
  static void add_to(Hasher& said, const MapObject& object) {
    const auto [x_axis, y_axis, origin] = object.transform;
    for (const Vec2 part : {x_axis, origin, object.box.origin(), object.box.size()})
      said.add(part.x + 0.0).add(part.y + 0.0);
    said.add(object.opacity).add(object.gid.bits).add(object.text ? std::string_view(object.text->text) : "");
  }

  MapLayer::Tiles tiles_of(const Cells& cells, const tiled::Layer& layer, bool is_shown) {
    MapLayer::Tiles found{&cells};
    std::size_t missing = 0;
    for (const Cells::Use& use : cells.uses()) {
      try {
        found.tiles.push_back(tiles_.tile(tilesets_, use.gid));
        if (is_shown && found.tiles.back()) round_.add(*found.tiles.back());
      } catch (const Error& error) {
        if (error.fault() == Fault::machine) throw;
        if (++missing > max_missing_told) continue;
        tiles_.fail(source_, layer.offset,
                    fmt::format("the layer {}: no tileset has the tile {}, in the cell ({}, {}): {}",
                                in_quotes(layer.path), use.gid.tile(), use.first.x, use.first.y, error.what()));
      }
    }
    if (missing > max_missing_told) {
      tiles_.fail(
          source_, layer.offset,
          fmt::format("the layer {}: that is so of {} in all", in_quotes(layer.path), counted(missing, "tile")));
    }
    return found;
  }

  void add_object(const tiled::Object& own, const tiled::Layer& layer, MapLayer::Objects& objects) {
    const MapTiles::Template none{&own};
    const MapTiles::Template& pattern = own.template_name.empty() ? none : tiles_.template_of(own);
    if (pattern.object == nullptr) return;
    const tiled::Object& base = *pattern.object;
    const auto either = [&](auto member) { return own.*member ? own.*member : base.*member; };
    const auto length = [&](auto member) {
      return (own.*member).value_or(0) != 0 ? *(own.*member) : (base.*member).value_or(0);
    };

    MapObject object{.opacity = either(&tiled::Object::opacity).value_or(1),
                     .gid = either(&tiled::Object::gid).value_or(Gid{}),
                     .text = either(&tiled::Object::text),
                     .offset = own.offset};
    Vec2 size{length(&tiled::Object::width), length(&tiled::Object::height)};
    try {
      if (object.gid.tile() != 0) object.tile = tiles_.tile(own.gid ? tilesets_ : pattern.tilesets, object.gid);
    } catch (const Error& error) {
      if (error.fault() == Fault::machine) throw;
      tiles_.fail(source_, own.offset,
                  fmt::format("the layer {}: no tileset has this object's tile, {}: {}", in_quotes(layer.path),
                              object.gid.tile(), error.what()));
    }
    if ((!object.tile && !object.text) || !either(&tiled::Object::visible).value_or(true)) return;
    if (object.tile) size = {size.x != 0 ? size.x : object.tile->size.x, size.y != 0 ? size.y : object.tile->size.y};
    object.box = Rect::of(object.tile ? -size * object.tile->object_anchor : Vec2{}, size);
    object.transform = Affine::translation(map_.grid().place_of_object(own.position)) *
                       Affine::rotation(either(&tiled::Object::rotation).value_or(0));
    objects.push_back(std::move(object));
  }

  TileMap& map_;
  const spec::Document& source_;
  MapTiles tiles_;
  MapTiles::Tilesets tilesets_;
  RoundLength round_;
};

}  // namespace

std::size_t MapTile::frame_at(double seconds) const {
  if (frames.size() == 1) return 0;
  constexpr double noise = 1e-6;
  double time = std::floor(std::max(seconds, 0.0) * 1000 + noise);
  if (loops) time = std::fmod(time, static_cast<double>(frames.back().end));
  const auto is_over = [&](const Frame& frame) { return static_cast<double>(frame.end) <= time; };
  return static_cast<std::size_t>(std::partition_point(frames.begin(), frames.end() - 1, is_over) - frames.begin());
}

Affine MapTile::placement(const Frame& frame, const Rect& box, Gid gid, const MapGrid& grid) const {
  const Vec2 own = frame.region.size().vec();
  Vec2 scale = box.size() / own;
  if (keeps_shape) scale.x = scale.y = std::min(scale.x, scale.y);
  Vec2 centre = box.center() + shift * scale;
  Affine turn;
  if (grid.orientation == MapGrid::Orientation::hexagonal) {
    if (gid.transposes() || gid.turns_120())
      turn = Affine::rotation((gid.transposes() ? 60 : 0) + (gid.turns_120() ? 120 : 0));
  } else if (gid.transposes()) {
    // It keeps the bottom-left corner of its box.
    const double overhang = (box.height() - box.width()) / 2;
    centre = centre + Vec2{overhang, overhang};
    turn = {{0, 1}, {1, 0}, {}};
  }
  const Affine flip = Affine::scaling({gid.flips_x() ? -1.0 : 1.0, gid.flips_y() ? -1.0 : 1.0});
  Affine placed =
      (grid.orientation == MapGrid::Orientation::hexagonal ? turn * flip : flip * turn) * Affine::scaling(scale);
  placed.origin = centre - placed.offset(own / 2);
  return placed;
}

bool is_tile_map(const spec::Document& document) {
  const spec::Value& root = document.root;
  return root.find("tilewidth") != nullptr && root.find("layers") != nullptr;
}

bool is_xml_tile_map(ByteView head) {
  return xml_root_name(head) == "map" && as_text(head).find("tilewidth") != std::string_view::npos;
}

std::shared_ptr<const TileMap> load_tile_map(Library& library, const std::filesystem::path& path,
                                             const std::optional<std::vector<std::string>>& shown) {
  const auto loaded = load_tiled(library, path, "map", tiled::read_map);
  const tiled::Map& written = loaded.content->content;
  const auto map = std::make_shared<TileMap>(
      TileMap{.written = loaded.content,
              .size = {static_cast<int>(written.box.width()), static_cast<int>(written.box.height())},
              .files = {loaded.file},
              .warnings = loaded.content->warnings});
  const std::vector<bool> is_shown = layers_shown(*loaded.content, shown);
  MapAssembler assembler(library, *map);
  for (std::size_t i = 0; i < written.layers.size(); ++i) assembler.add(written.layers[i], is_shown[i]);
  assembler.finish();
  return map;
}

}  // namespace offstage::assets
