#include "assets/map/tiled_files.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "assets/map/tiled_fields.hpp"
#include "base/limits.hpp"
#include "base/strings/spelling.hpp"
#include "spec/json.hpp"
#include "spec/plist.hpp"

namespace offstage::assets::tiled {
namespace {

using spec::Reader;
using spec::Value;

constexpr double max_gid = UINT32_MAX;

int count_in(const Fields& fields, std::string_view key) { return static_cast<int>(fields.whole(key, 0).value_or(0)); }

Vec2 point_in(const Fields& fields, std::string_view x, std::string_view y) {
  return {fields.number(x).value_or(0), fields.number(y).value_or(0)};
}

Image image_in(const Fields& fields) {
  return {std::string(fields.text("image")), std::string(fields.text("imagedata")), fields.color("transparentcolor"),
          count_in(fields, "imagewidth"), fields.object().place_of("image").offset()};
}

Tile tile_in(Reader& reader, const Fields& fields) {
  Tile tile{image_in(fields),
            {count_in(fields, "x"), count_in(fields, "y"), count_in(fields, "width"), count_in(fields, "height")}};
  for (const Value& each : fields.list("animation")) {
    const Fields frame(reader, each);
    tile.animation.push_back(
        {static_cast<std::uint32_t>(frame.required("tileid", 0)), count_in(frame, "duration"), each.offset()});
  }
  return tile;
}

Tileset tileset_in(Reader& reader, const Fields& fields) {
  Tileset tileset{std::string(fields.text("name")), image_in(fields)};
  if (tileset.sheet.exists()) tileset.tile = {fields.required("tilewidth", 1), fields.required("tileheight", 1)};
  tileset.margin = count_in(fields, "margin");
  tileset.spacing = count_in(fields, "spacing");
  if (const Value* const shift = fields.find("tileoffset")) tileset.shift = point_in({reader, *shift}, "x", "y");
  const std::size_t anchor = fields.choice(
      "objectalignment",
      {"unspecified", "topleft", "top", "topright", "left", "center", "right", "bottomleft", "bottom", "bottomright"});
  if (const int place = static_cast<int>(anchor) - 1; place >= 0)
    tileset.object_anchor = PixelSize{place % 3, place / 3}.vec() / 2;
  tileset.fills_cell = fields.choice("tilerendersize", {"tile", "grid"}) == 1;
  tileset.keeps_shape = fields.choice("fillmode", {"stretch", "preserve-aspect-fit"}) == 1;

  // Before Tiled 1.2, JSON had the tiles in an object, by their ids.
  if (const Value* const tiles = fields.find("tiles"); tiles != nullptr && tiles->is_object()) {
    for (const spec::Member& each : tiles->members()) {
      const double id = spec::loose_number(each.key).value_or(-1);
      if (id >= 0 && id <= max_number) {
        tileset.tiles[static_cast<std::uint32_t>(id)] = tile_in(reader, {reader, each.value});
      } else {
        reader.fail_at(each.offset, fmt::format("{} is not a tile's id", in_quotes(each.key)));
      }
    }
    return tileset;
  }
  for (const Value& each : fields.list("tiles")) {
    const Fields tile(reader, each);
    tileset.tiles[tile.required("id", 0)] = tile_in(reader, tile);
  }
  return tileset;
}

TilesetUse tileset_use_in(Reader& reader, const Value& value) {
  const Fields fields(reader, value);
  TilesetUse use{static_cast<std::uint32_t>(fields.required("firstgid", 1)), std::string(fields.text("source")),
                 value.place_of("source").offset()};
  if (fields.text("source").empty()) use.tileset = tileset_in(reader, fields);
  return use;
}

Text text_in(const Fields& fields) {
  // The last line of a justified text lies to the left, and few have more.
  const std::size_t across = fields.choice("halign", {"left", "center", "right", "justify"}) % 3;
  const std::size_t down = fields.choice("valign", {"top", "center", "bottom"});
  return {.text = std::string(fields.text("text")),
          .family = std::string(fields.text("fontfamily")),
          .size = fields.number("pixelsize", 1, limits::font_size).value_or(Text().size),
          .color = fields.color("color").value_or(Color::black()),
          .align = {static_cast<double>(across) / 2, static_cast<double>(down) / 2},
          .wraps = fields.flag("wrap").value_or(false),
          .bold = fields.flag("bold").value_or(false),
          .italic = fields.flag("italic").value_or(false),
          .underline = fields.flag("underline").value_or(false),
          .strike = fields.flag("strikeout").value_or(false),
          .kerns = fields.flag("kerning").value_or(true)};
}

Object object_in(Reader& reader, const Value& value) {
  const Fields fields(reader, value);
  Object object{.template_name = std::string(fields.text("template")),
                .position = point_in(fields, "x", "y"),
                .width = fields.number("width"),
                .height = fields.number("height"),
                .rotation = fields.number("rotation"),
                .opacity = fields.number("opacity", 0, 1),
                .visible = fields.flag("visible"),
                .offset = value.offset()};
  if (const auto gid = fields.whole("gid", 0, max_gid)) object.gid = Gid{static_cast<std::uint32_t>(*gid)};
  if (const Value* const text = fields.find("text")) {
    object.text = std::make_shared<const Text>(text_in({reader, *text}));
    if (const std::size_t bytes = object.text->text.size(); bytes > limits::text_bytes)
      reader.fail(*text, "{} bytes of text is over the limit of {}", bytes, limits::text_bytes);
  }
  return object;
}

MapGrid grid_in(const Fields& fields) {
  using Orientation = MapGrid::Orientation;
  MapGrid grid{
      static_cast<Orientation>(fields.choice("orientation", {"orthogonal", "isometric", "staggered", "hexagonal"}))};
  const bool is_staggered = grid.orientation == Orientation::staggered || grid.orientation == Orientation::hexagonal;
  const int min_cells = fields.flag("infinite").value_or(false) ? 0 : 1;
  grid.cells = {fields.required("width", min_cells), fields.required("height", min_cells)};
  grid.tile = {fields.required("tilewidth", is_staggered ? 2 : 1), fields.required("tileheight", is_staggered ? 2 : 1)};
  if (is_staggered) {
    grid.hexagon_side = count_in(fields, "hexsidelength");
    grid.staggers_columns = fields.choice("staggeraxis", {"y", "x"}) == 1;
    grid.staggers_even = fields.choice("staggerindex", {"odd", "even"}) == 1;
  }
  const std::size_t order = fields.choice("renderorder", {"right-down", "right-up", "left-down", "left-up"});
  grid.runs_up = order % 2 == 1;
  grid.runs_left = order >= 2;
  return grid;
}

class MapReader {
 public:
  explicit MapReader(Reader& reader) : reader_(reader) {}

  Map read(const Fields& fields) && {
    map_.grid = grid_in(fields);
    is_infinite_ = fields.flag("infinite").value_or(false);
    map_.background = fields.color("backgroundcolor").value_or(Color{});
    for (const Value& each : fields.list("tilesets")) map_.tilesets.push_back(tileset_use_in(reader_, each));
    std::ranges::stable_sort(map_.tilesets, {}, &TilesetUse::first_gid);
    for (const Value& each : fields.list("layers")) add_layer(each, std::nullopt);
    map_.box = box();
    if (std::max(map_.box.width(), map_.box.height()) > max_number) {
      reader_.fail(fields.object(), "the map is {:.0f} x {:.0f} pixels, over the limit of {} a side", map_.box.width(),
                   map_.box.height(), max_number);
    }
    return std::move(map_);
  }

 private:
  /// The picture that tmxrasterizer makes: the grid, with room for the offset of each layer, hidden or not.
  Rect box() const {
    Rect cells;
    Rect margins;
    for (const Layer& layer : map_.layers) {
      if (!std::holds_alternative<Layer::Group>(layer.content)) margins = margins.including(layer.shift);
      if (const auto* const own = std::get_if<Cells>(&layer.content))
        cells = hull(cells, Cells::blocks_round(own->area()).rect());
    }
    PixelRect area = PixelRect::of(map_.grid.cells);
    if (is_infinite_)
      area = cells.empty() ? PixelRect{0, 0, 1, 1}
                           : pixels_touched(cells, {-4 * max_number, -4 * max_number, 8 * max_number, 8 * max_number});
    const Rect grid = map_.grid.bounds_of(area);
    return {grid.left + std::floor(margins.left), grid.top + std::floor(margins.top),
            grid.right + std::ceil(margins.right), grid.bottom + std::ceil(margins.bottom)};
  }

  void add_layer(const Value& value, std::optional<std::size_t> parent) {
    const Fields fields(reader_, value);
    Layer layer{.name = std::string(fields.text("name")), .parent = parent, .offset = value.offset()};
    layer.path = parent ? map_.layers[*parent].path + '/' + layer.name : layer.name;
    // Each layer of a group would hold a copy of a long name.
    if (constexpr std::size_t longest = 1'000; layer.path.size() > longest)
      layer.path.erase(0, layer.path.size() - longest);
    layer.visible = fields.flag("visible").value_or(true);
    layer.shift = point_in(fields, "offsetx", "offsety");
    layer.tint = fields.color("tintcolor")
                     .value_or(Color::white())
                     .faded(std::clamp(fields.number("opacity").value_or(1), 0.0, 1.0));
    if (const std::string_view mode = fields.text("mode"); !mode.empty() && mode != "normal") {
      reader_.warn(value.place_of("mode"), fmt::format("the layer {} is drawn without its blend mode, {}",
                                                       in_quotes(layer.path), in_quotes(mode)));
    }
    switch (fields.choice("type", {"tilelayer", "objectgroup", "imagelayer", "group"})) {
      case 0:
        layer.content = cells_in(fields, layer.path);
        layer.offset = value.place_of("data").offset();
        break;
      case 1: layer.content = objects_in(fields); break;
      case 2:
        layer.content =
            Picture{image_in(fields), fields.flag("repeatx").value_or(false), fields.flag("repeaty").value_or(false)};
        // As it was written before Tiled 0.15.
        if (fields.find("offsetx") == nullptr && fields.find("offsety") == nullptr)
          layer.shift = point_in(fields, "x", "y");
        break;
      default: break;
    }
    if (parent) {
      layer.shift = layer.shift + map_.layers[*parent].shift;
      layer.tint = layer.tint * map_.layers[*parent].tint;
    }
    const std::size_t place = map_.layers.size();
    map_.layers.push_back(std::move(layer));
    for (const Value& each : fields.list("layers")) add_layer(each, place);
  }

  std::vector<Object> objects_in(const Fields& fields) {
    std::vector<Object> objects;
    for (const Value& each : fields.list("objects")) objects.push_back(object_in(reader_, each));
    if (fields.choice("draworder", {"topdown", "index"}) == 0)
      std::ranges::stable_sort(objects, {}, [](const Object& object) { return object.position.y; });
    return objects;
  }

  Cells cells_in(const Fields& layer, const std::string& path) {
    Cells cells;
    const auto corner_of = [](const Fields& fields) {
      return Cell{static_cast<int>(fields.whole("x").value_or(0)), static_cast<int>(fields.whole("y").value_or(0))};
    };
    const Cell origin = corner_of(layer);
    const auto add = [&](const Fields& part, Cell corner) {
      const std::size_t failures = reader_.failures();
      const PixelRect area{corner.x, corner.y, part.required("width", 0), part.required("height", 0)};
      if (reader_.failures() == failures) add_cells(layer, path, part.object(), area, cells);
    };
    for (const Value& each : layer.list("chunks")) {
      const Fields chunk(reader_, each);
      const Cell corner = corner_of(chunk);
      add(chunk, {origin.x + corner.x, origin.y + corner.y});
    }
    // An infinite map's empty layer has a size, but no data.
    const Value* const data = layer.find("data");
    const bool is_blank = data == nullptr || (data->is_string() && trimmed(data->string()).empty());
    if (layer.find("chunks") == nullptr && !(is_blank && is_infinite_)) add(layer, origin);
    return cells;
  }

  void add_cells(const Fields& layer, const std::string& path, const Value& part, const PixelRect& area, Cells& cells) {
    const Value& data = part.place_of("data");
    const auto fail = [&](std::string_view cause) { reader_.fail(data, "the layer {}: {}", in_quotes(path), cause); };
    if (!data.is_string() && !data.is_array()) return fail(R"(it has no "data")");
    cells_ += Cells::blocks_round(area).size().area();
    if (cells_ > limits::map_cells) {
      fail(fmt::format("with it the map has {} cells or more, over the limit of {}", cells_, limits::map_cells));
      reader_.give_up();
    }
    // A list is left only if it has more in it than digits.
    std::string listed;
    for (const Value& gid : data.items()) listed += spec::write_json(gid) + ',';
    try {
      const std::string_view encoding = data.is_array() ? "csv" : layer.text("encoding");
      cells.add(area, decode_gids(data.is_array() ? listed : data.string(), encoding, layer.text("compression"),
                                  area.size()));
    } catch (const Error& error) {
      if (error.fault() == Fault::machine) throw;
      fail(error.what());
    }
  }

  Reader& reader_;
  Map map_;
  bool is_infinite_ = false;
  std::int64_t cells_ = 0;
};

/// Old JSON does not say what it is, so a `key` that only this type has will do.
template <class Content, class Read>
Parsed<Content> read_as(TiledDocument document, std::string_view type, std::string_view key, const Read& read) {
  Reader reader(document.source);
  const Value& root = document.root();
  const Value& stated = root.place_of("type");
  if (!root.is_object() || (stated.is_string() ? stated.string() != type : root.find(key) == nullptr)) {
    const bool is_known = root.is_object() && stated.is_string() &&
                          (stated.string() == "map" || stated.string() == "tileset" || stated.string() == "template");
    reader.fail(root, "this is {}not a Tiled {}", is_known ? fmt::format("a {}, ", stated.string()) : "", type);
    reader.give_up();
  }
  Content content = read(reader, Fields(reader, root));
  std::vector<Diagnostic> warnings = reader.finish();
  return {std::move(content), std::move(document.source), std::move(warnings)};
}

}  // namespace

Parsed<Map> read_map(TiledDocument document) {
  return read_as<Map>(std::move(document), "map", "layers",
                      [](Reader& reader, const Fields& fields) { return MapReader(reader).read(fields); });
}

Parsed<Tileset> read_tileset(TiledDocument document) {
  return read_as<Tileset>(std::move(document), "tileset", "tilewidth", tileset_in);
}

Parsed<Template> read_template(TiledDocument document) {
  return read_as<Template>(std::move(document), "template", "object", [](Reader& reader, const Fields& fields) {
    if (fields.find("object") == nullptr) reader.fail(fields.object(), "the template has no object");
    Template result{object_in(reader, fields.object().place_of("object"))};
    if (const Value* const tileset = fields.find("tileset"))
      result.tilesets.push_back(tileset_use_in(reader, *tileset));
    return result;
  });
}

}  // namespace offstage::assets::tiled
