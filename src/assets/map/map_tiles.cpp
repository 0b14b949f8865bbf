#include "assets/map/map_tiles.hpp"

#include <algorithm>
#include <cmath>

#include "assets/pictures/lazy_picture.hpp"
#include "assets/pictures/picture.hpp"
#include "base/limits.hpp"
#include "base/strings/base64.hpp"
#include "base/strings/spelling.hpp"

namespace offstage::assets {
namespace {

image::SharedPicture without_color(image::SharedPicture picture, const Color& color, const Library& library) {
  const auto level = [](double share) { return static_cast<std::uint8_t>(std::lround(share * 255)); };
  const image::Rgba8 key{level(color.red), level(color.green), level(color.blue), 255};
  const auto clear = [key](const image::Pixels& pixels) {
    image::Bitmap cleared = pixels.bitmap.copy();
    std::ranges::replace(cleared.pixels(), key, image::Rgba8{});
    return cleared;
  };
  return derived_picture(std::move(picture), fmt::format("without {} {} {}", key.red, key.green, key.blue), clear,
                         library.pixels());
}

/// Tiles along a side of a sheet. As in Tiled, the margin need not be there at the far edge.
int tiles_along(int side, int tile, const tiled::Tileset& tileset) {
  return std::max(side - tileset.margin + tileset.spacing, 0) / (tile + tileset.spacing);
}

}  // namespace

void MapTiles::fail(const spec::Document& owner, spec::Offset offset, std::string message) {
  auto own = std::ranges::find(mistakes_, &owner, [](const auto& each) { return each.first; });
  if (own == mistakes_.end()) own = mistakes_.insert(own, {&owner, {}});
  own->second.push_back({offset, std::move(message)});
}

void MapTiles::finish() {
  std::vector<Diagnostic> all;
  for (auto& [owner, remarks] : mistakes_)
    std::ranges::move(owner->locate(std::move(remarks)), std::back_inserter(all));
  all.insert(all.end(), failed_files_.begin(), failed_files_.end());
  if (!all.empty()) throw Error(Fault::input, std::move(all));
}

template <class Load>
auto MapTiles::load_named(std::string_view kind, const std::string& name, const spec::Document& owner,
                          spec::Offset offset, const Load& load) -> decltype(load({})) {
  try {
    if (const auto path = find_named_picture(library_, owner.name, name)) return load(*path);
    fail(owner, offset,
         fmt::format("cannot find the {} {}{}", kind, in_quotes(name), named_picture_hint(owner.name, name)));
  } catch (const Error& error) {
    if (error.fault() == Fault::machine) throw;
    for (const Diagnostic& each : error.diagnostics()) {
      if (each.place.line == 0) {
        fail(owner, offset, each.text());
      } else if (failed_files_.empty() || failed_files_.back() != each) {
        failed_files_.push_back(each);
      }
    }
  }
  return {};
}

template <class Content>
const tiled::Parsed<Content>* MapTiles::load_file(std::string_view kind, const std::string& name,
                                                  const spec::Document& owner, spec::Offset offset,
                                                  tiled::Parsed<Content> (*read)(TiledDocument)) {
  const auto loaded = load_named(kind, name, owner, offset, [&](const std::filesystem::path& path) {
    return load_tiled(library_, path, kind, read);
  });
  if (!loaded.content) return nullptr;
  held_.push_back(loaded.content);
  map_.files.push_back(loaded.file);
  return loaded.content.get();
}

MapTiles::Tilesets MapTiles::tilesets(std::span<const tiled::TilesetUse> uses, const spec::Document& owner) {
  Tilesets all;
  for (const tiled::TilesetUse& use : uses) {
    Tileset& tileset = all[use.first_gid] = {std::get_if<tiled::Tileset>(&use.tileset), &owner};
    // Tiled has this one built in. Its tiles are the marks in rules for automapping.
    if (tileset.content != nullptr || std::get<std::string>(use.tileset) == ":/automap-tiles.tsx") continue;
    if (const auto* const file =
            load_file("tileset", std::get<std::string>(use.tileset), owner, use.offset, tiled::read_tileset))
      tileset = {&file->content, &file->source};
  }
  return all;
}

const MapTiles::Template& MapTiles::template_of(const tiled::Object& object) {
  const auto [known, is_new] = templates_.try_emplace(object.template_name);
  if (!is_new) return known->second;
  if (const auto* const file =
          load_file("template", object.template_name, map_.written->source, object.offset, tiled::read_template))
    known->second = {&file->content.object, tilesets(file->content.tilesets, file->source)};
  return known->second;
}

image::SharedPicture MapTiles::picture(const tiled::Image& image, const spec::Document& owner) {
  const auto [known, is_new] = pictures_.try_emplace(&image);
  image::SharedPicture& picture = known->second;
  if (!is_new) return picture;
  if (!image.name.empty()) {
    const auto loaded = load_named("picture", image.name, owner, image.offset,
                                   [&](const std::filesystem::path& path) { return load_picture(library_, path); });
    if (loaded.content) map_.pictures.push_back(loaded);
    picture = loaded.content;
  } else {
    try {
      picture = embedded_picture(library_, from_base64(image.base64), std::filesystem::path(owner.name).parent_path(),
                                 {.file = owner.name});
      library_.note_picture(picture->digest, picture);
    } catch (const Error& error) {
      if (error.fault() == Fault::machine) throw;
      fail(owner, image.offset, fmt::format("the embedded picture: {}", error.what()));
    }
  }
  if (picture && image.transparent) picture = without_color(picture, *image.transparent, library_);
  return picture;
}

MapTile::Frame MapTiles::still(const Tileset& tileset, std::uint32_t id) {
  const tiled::Tileset& set = *tileset.content;
  const auto own = set.tiles.find(id);
  const bool has_own_picture = own != set.tiles.end() && own->second.image.exists();
  if (!has_own_picture && !set.sheet.exists())
    throw bad_input("the tileset {} has no tile with the id {}", in_quotes(set.name), id);
  const tiled::Image& image = has_own_picture ? own->second.image : set.sheet;
  const bool is_new = !pictures_.contains(&image);
  MapTile::Frame frame{picture(image, *tileset.source)};
  if (!frame.picture) return {};
  const auto [width, height] = frame.picture->size;
  if (std::max(width, height) > limits::side) {
    fail(
        *tileset.source, image.offset,
        fmt::format("a tileset's picture is {} x {} pixels, over the limit of {} a side", width, height, limits::side));
    return {};
  }
  if (has_own_picture) {
    frame.region = own->second.region;
    if (frame.region.width == 0) frame.region.width = width - frame.region.x;
    if (frame.region.height == 0) frame.region.height = height - frame.region.y;
    if (!frame.region.empty() && frame.region.right() <= width && frame.region.bottom() <= height) return frame;
    fail(*tileset.source, image.offset,
         fmt::format("the tile {} reaches outside its picture, which is {} x {}", id, width, height));
    return {};
  }

  const int columns = tiles_along(width, set.tile.width, set);
  if (is_new && image.stated_width > 0 && tiles_along(image.stated_width, set.tile.width, set) != columns) {
    map_.warnings.push_back(
        tileset.source
            ->locate({{image.offset, fmt::format("the picture is {} pixels wide, and was {} when the tileset was "
                                                 "saved, so its tiles have other numbers",
                                                 width, image.stated_width)}})
            .front());
  }
  const auto count = static_cast<std::uint32_t>(columns * tiles_along(height, set.tile.height, set));
  if (id >= count)
    throw bad_input("the tileset {} has {}, and no id {}", in_quotes(set.name), counted(count, "tile"), id);
  frame.region = {set.margin + static_cast<int>(id) % columns * (set.tile.width + set.spacing),
                  set.margin + static_cast<int>(id) / columns * (set.tile.height + set.spacing), set.tile.width,
                  set.tile.height};
  return frame;
}

std::shared_ptr<const MapTile> MapTiles::make_tile(const Tileset& tileset, std::uint32_t id) {
  const tiled::Tileset& set = *tileset.content;
  const MapTile::Frame own = still(tileset, id);
  if (!own.picture) return nullptr;
  const bool is_isometric = map_.grid().orientation == MapGrid::Orientation::isometric;
  MapTile tile{.size = own.region.size().vec(),
               .shift = set.shift,
               .object_anchor = set.object_anchor.value_or(Vec2{is_isometric ? 0.5 : 0, 1}),
               .fills_cell = set.fills_cell,
               .keeps_shape = set.keeps_shape};
  const auto said = set.tiles.find(id);
  std::int64_t end = 0;
  for (const tiled::Frame& frame :
       said != set.tiles.end() ? std::span(said->second.animation) : std::span<const tiled::Frame>()) {
    try {
      tile.frames.push_back(still(tileset, frame.tile));
    } catch (const Error& error) {
      if (error.fault() == Fault::machine) throw;
      fail(*tileset.source, frame.offset, fmt::format("a frame of the tile {}: {}", id, error.what()));
      continue;
    }
    tile.frames.back().end = end += frame.milliseconds;
    // Tiled stops at a frame that takes no time.
    tile.loops = frame.milliseconds > 0;
    if (!tile.loops) break;
  }
  if (tile.frames.empty()) tile.frames.push_back(own);
  return std::make_shared<const MapTile>(std::move(tile));
}

std::shared_ptr<const MapTile> MapTiles::tile(const Tilesets& tilesets, Gid gid) {
  const auto next = tilesets.upper_bound(gid.tile());
  if (tilesets.empty()) throw bad_input("there is no tileset");
  if (next == tilesets.begin()) throw bad_input("the first tileset starts at {}", next->first);
  const auto& [first_gid, tileset] = *std::prev(next);
  if (tileset.content == nullptr) return nullptr;
  const std::pair key(tileset.content, gid.tile() - first_gid);
  auto known = tiles_.find(key);
  if (known == tiles_.end()) known = tiles_.emplace(key, make_tile(tileset, key.second)).first;
  return known->second;
}

}  // namespace offstage::assets
