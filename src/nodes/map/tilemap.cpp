#include "nodes/map/tilemap.hpp"

#include <map>
#include <utility>

#include "nodes/kinds.hpp"
#include "nodes/map/map_mosaic.hpp"
#include "nodes/map/map_text.hpp"
#include "scene/evaluate/item_maker.hpp"
#include "scene/load/scene_reader.hpp"
#include "scene/uv.hpp"

namespace offstage::nodes {
namespace {

/// With hard edges, which leave no seam against a neighbour however it is turned.
draw::Mesh hard_sprite(draw::Source source, Vec2 size) {
  return {{{{0, 0}, {0, 0}}, {{size.x, 0}, {1, 0}}, {{0, size.y}, {0, 1}}, {size, {1, 1}}},
          {0, 1, 2, 2, 1, 3},
          std::move(source)};
}

struct TileMapNode final : scene::Content {
  std::string file;
  std::optional<std::vector<std::string>> layers;
  draw::Filter filter = draw::Filter::nearest;
  bool background = false;

  std::shared_ptr<const assets::TileMap> map;
  std::map<std::size_t, TileLayers> tile_layers;  ///< By the first of them.
  std::map<const assets::MapObject*, MapText> texts;

  static const spec::FieldTable<TileMapNode>& table() {
    using spec::field;
    static const spec::FieldTable<TileMapNode> table(
        "Tilemap node", "A map from Tiled. Its box is the map. [Tile maps](maps.md) tells more.",
        {field<&TileMapNode::file>("file", "The map, in TMX or JSON").required(),
         field<&TileMapNode::layers>("layers",
                                     "The names of the layers and groups to show; without it, all that are visible"),
         field<&TileMapNode::filter>("filter", "`linear` is smooth, and does not alias when it reduces"),
         field<&TileMapNode::background>("background", "Fills the box with the map's background colour")});
    return table;
  }

  void finish(spec::Reader& reader, const spec::Value& value) override {
    const spec::Value& name = value.place_of("file");
    if (!name.is_string()) return;
    if (file.empty()) return reader.fail_expecting(name, "a file's name");
    auto& scene_reader = scene::SceneReader::of(reader);
    try {
      map = assets::load_tile_map(scene_reader.library(), scene_reader.path_of(name), layers);
      for (const assets::File& each : map->files) scene_reader.note_file(each);
      for (const assets::Loaded<image::Picture>& picture : map->pictures) scene_reader.note_picture(picture);
      for (const Diagnostic& warning : map->warnings) reader.warn(name, warning.text());
      for (const Diagnostic& warning : map->written->source.locate(prepare_layers(scene_reader)))
        reader.warn(name, warning.text());
    } catch (const Error& error) {
      map = nullptr;
      reader.fail(name, error);
    }
  }

  /// Gives the warnings.
  std::vector<spec::Remark> prepare_layers(scene::SceneReader& scene_reader) {
    std::vector<spec::Remark> warnings;
    for (std::size_t place = 0; place < map->layers.size();) {
      const auto& content = map->layers[place].content;
      if (const auto* const objects = std::get_if<assets::MapLayer::Objects>(&content)) {
        for (const assets::MapObject& object : *objects) {
          if (!object.tile) texts.try_emplace(&object, scene_reader, object, warnings);
        }
      }
      const bool has_tiles = std::holds_alternative<assets::MapLayer::Tiles>(content);
      place = has_tiles ? tile_layers.try_emplace(place, map, place).first->second.end() : place + 1;
    }
    return warnings;
  }

  scene::Box box(const scene::Room& /*room*/) const override {
    return scene::Box::of_size(map ? map->size.vec() : Vec2{});
  }

  void paint(scene::Painter& painter) const override {
    if (!map) return;
    const Affine world = painter.placement().upright_world();
    const draw::NodeIndex node = painter.placement().node->index;
    draw::Items items;
    if (const Color& color = map->written->content.background; background && color.alpha > 0)
      items.push_back({draw::Box{{PixelRect::of(map->size).rect()}, color}, world, Color::white(), {}, node});
    painter.count_nodes(std::ssize(map->layers));
    for (std::size_t place = 0; place < map->layers.size(); ++place) {
      const assets::MapLayer& layer = map->layers[place];
      if (const auto first = tile_layers.find(place); first != tile_layers.end()) {
        items.push_back({first->second.at(painter.when().seconds, filter), world, Color::white(), {}, node});
      } else if (const auto* const picture = std::get_if<assets::MapLayer::Picture>(&layer.content)) {
        items.push_back({sprite_of(*picture, layer.shift), world, layer.tint, {}, node});
      } else if (const auto* const objects = std::get_if<assets::MapLayer::Objects>(&layer.content)) {
        painter.count_nodes(std::ssize(*objects));
        for (const assets::MapObject& object : *objects) paint_object(painter, layer, object, items);
      }
    }
    if (items.empty()) return;
    // The node's opacity and blend apply to the map as one.
    painter.draw(scene::ItemMaker([&](draw::Item& item) {
                   if (items.size() == 1 && std::holds_alternative<draw::Tiles>(items.front().what)) {
                     item.what = std::move(items.front().what);
                   } else {
                     item.what = draw::Layer{std::move(items)};
                   }
                 }),
                 painter.upright(painter.box().shape.rect));
  }

  /// Along an axis on which it repeats, it fills the box.
  draw::Sprite sprite_of(const assets::MapLayer::Picture& layer, Vec2 shift) const {
    const Rect once = Rect::of(shift, layer.picture->size.vec());
    const Vec2 size = map->size.vec();
    const Rect all{layer.repeats_x ? 0 : once.left, layer.repeats_y ? 0 : once.top,
                   layer.repeats_x ? size.x : once.right, layer.repeats_y ? size.y : once.bottom};
    draw::Sprite sprite{{layer.picture, PixelRect::of(layer.picture->size), filter}, {all}};
    if (layer.repeats_x || layer.repeats_y)
      sprite.source.uv = {Affine::onto(Rect::of((all.origin() - shift) / once.size(), all.size() / once.size()))};
    return sprite;
  }

  void paint_object(const scene::Painter& painter, const assets::MapLayer& layer, const assets::MapObject& object,
                    draw::Items& items) const {
    const Affine to_frame = painter.placement().upright_world() * Affine::translation(layer.shift) * object.transform;
    const Color tint = layer.tint.faded(object.opacity);
    const draw::NodeIndex node = painter.placement().node->index;
    // Tiled does not tint text.
    if (!object.tile) return texts.at(&object).paint(to_frame, Color::white().faded(tint.alpha), node, items);
    const assets::MapTile::Frame& frame = object.tile->frames[object.tile->frame_at(painter.when().seconds)];
    const Affine placed = object.tile->placement(frame, object.box, object.gid, map->grid());
    const draw::Source source{frame.picture, frame.region, filter};
    const Vec2 size = frame.region.size().vec();
    draw::Item item{draw::Sprite{source, {Rect::of({}, size)}}, to_frame * placed, tint, {}, node};
    // Tiled rounds half a pixel up, and a sprite would round it down.
    if (filter == draw::Filter::nearest) item.transform.origin = item.transform.origin + Vec2{1, 1} / 64;
    const bool may_be_soft = filter == draw::Filter::linear && !object.transform.keeps_axes();
    if (!item.transform.keeps_axes() && !may_be_soft) item.what = hard_sprite(source, size);
    items.push_back(std::move(item));
  }
};

}  // namespace

const assets::TileMap* map_shown_by(const scene::Content* content) {
  const auto* const node = dynamic_cast<const TileMapNode*>(content);
  return node != nullptr ? node->map.get() : nullptr;
}

scene::NodeKind tilemap_kind() { return scene::NodeKind::of<TileMapNode>("tilemap"); }

}  // namespace offstage::nodes
