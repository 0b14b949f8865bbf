#include "jobs/inputs/made_scene.hpp"

#include <algorithm>
#include <cmath>
#include "assets/fonts/fonts.hpp"
#include "assets/map/tile_map.hpp"
#include "assets/pictures/picture.hpp"
#include "base/limits.hpp"
#include "jobs/inputs/emitter_scene.hpp"

namespace offstage::jobs {

using spec::Value;

namespace {

Value scene_of_one_node(PixelSize size, const Value& node) {
  return Value::object({{"size", Value::array({size.width, size.height})}, {"nodes", Value::array({node})}});
}

Value shader_scene(const std::string& file) {
  constexpr int seconds = 5;
  return Value::object({{"size", Value::array({640, 360})},
                        {"background", "black"},
                        {"duration", seconds},
                        {"passes", Value::array({Value::object({{"type", "shader"}, {"file", file}})})}});
}

Value map_scene(const Input& input, const std::string& file, const assets::TileMap& map) {
  Value node = Value::object({{"type", "tilemap"}, {"id", "map"}, {"file", file}});
  if (input.framing != Framing::none) node.set("filter", "linear");
  PixelSize size = map.size;
  if (const int longer = std::max(size.width, size.height); longer > limits::side) {
    if (input.framing == Framing::none) {
      throw bad_input(
          "a map of {} x {} pixels is over the limit of {} a side; make a thumbnail, or show a part of it "
          "through a scene's \"tilemap\"",
          size.width, size.height, limits::side)
          .at(input.place());
    }
    constexpr double reduced_side = 4096;
    const double scale = reduced_side / longer;
    const auto reduced = [&](int side) { return std::max(1, static_cast<int>(std::lround(side * scale))); };
    node.set("scale", scale);
    size = {reduced(size.width), reduced(size.height)};
  }
  return scene_of_one_node(size, node).set("duration", map.seconds);
}

Value scene_showing(const Input& input, assets::Library& library) {
  const std::string file = literal(input.path.filename().native());
  if (input.kind == InputKind::shader) return shader_scene(file);
  if (input.kind == InputKind::map) return map_scene(input, file, *assets::load_tile_map(library, input.path));
  if (input.kind == InputKind::font)
    return scene_of_one_node(
        {1, 1},
        Value::object({{"type", "text"}, {"text", ""}, {"font", assets::is_font_file(file) ? file : "./" + file}}));
  return scene_of_one_node(assets::load_picture(library, input.path).content->size,
                           Value::object({{"type", "sprite"}, {"id", "sprite"}, {"image", file}}));
}

}  // namespace

std::string literal(std::string_view text) {
  std::string escaped;
  for (std::size_t braces = 0; (braces = text.find("{{")) != std::string_view::npos; text.remove_prefix(braces + 2)) {
    escaped.append(text.substr(0, braces)).append("{{{{");
  }
  return escaped.append(text);
}

Value frame_scene(const std::filesystem::path& atlas, const assets::AtlasFrame& frame) {
  const Value sprite = Value::object({{"type", "sprite"},
                                      {"id", "sprite"},
                                      {"atlas", literal(atlas.filename().native())},
                                      {"frame", literal(frame.name)}});
  return scene_of_one_node(frame.size, sprite);
}

scene::Scene load_made_scene(const Input& input, Loader& loader, scene::Origin* origin) {
  if (input.kind == InputKind::emitter) return load_emitter_scene(input, loader, origin);
  return loader.load_made(input.path, scene_showing(input, loader.library()), origin);
}

}  // namespace offstage::jobs
