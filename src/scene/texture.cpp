#include "scene/texture.hpp"

#include <algorithm>

#include "scene/load/scene_reader.hpp"
#include "scene/load/tracer.hpp"

namespace offstage {
namespace scene {

const spec::FieldTable<SetPixel>& SetPixel::table() {
  static const spec::FieldTable<SetPixel> table(
      "Pixel", "Replaces one pixel of a texture, last in a frame.",
      {spec::field<&SetPixel::at>("at", "`[x, y]` from the top-left").required().at_least(0),
       spec::field<&SetPixel::color>("color", "What it becomes").required(),
       spec::field<&SetPixel::frame>("frame",
                                     "When. It is set again in later frames unless the texture persists. Without it, "
                                     "frame 0, or every frame if `at` or `color` is keyed or random")
           .at_least(0)});
  return table;
}

const spec::FieldTable<Texture>& Texture::table() {
  using spec::field;
  static const spec::FieldTable<Texture> table(
      "Texture",
      "A picture that nodes are drawn into. Sprites and meshes show it by name, in the scene or in other textures. One "
      "that persists and shows itself gets its previous frame.",
      {field<&Texture::size>("size", "In pixels; without it, the `image`'s"),
       field<&Texture::format>(
           "format",
           "Values round to it at the end of each frame. In floats, a shader among its `passes` stores any numbers"),
       field<&Texture::dither>("dither", "Rounds with a 4 × 4 ordered pattern"),
       field<&Texture::fixed>("fixed",
                              "Keeps `size` pixels under `--scale`. True by default with `image` or `pixels`, or if it "
                              "persists and has a shader"),
       field<&Texture::background>("background", "What it starts from"),
       field<&Texture::image>("image", "Stretched over the background at the start"),
       field<&Texture::nodes>("nodes", "Drawn into it, in its own space"),
       field<&Texture::passes>("passes", "Applied to all that it holds, in every frame"),
       field<&Texture::persist>("persist", "Each frame is drawn over the one before, shown or not"),
       field<&Texture::clear>("clear", "Times. If it persists, it starts again in the first frame at or after each")
           .at_least(0),
       field<&Texture::freeze>("freeze", "A time. It keeps its last frame at or before it").at_least(0),
       field<&Texture::pixels>("pixels", "Set after the passes")});
  return table;
}

void Texture::finish(spec::Reader& reader, const spec::Value& value) {
  if (value.find("size") == nullptr && value.find("image") == nullptr)
    reader.fail(value, R"(a texture needs a "size" or an "image")");
  if (size.empty() && image) size = image->size;
  if (const int side = std::max(size.width, size.height); side > limits::side) {
    reader.fail(value.place_of("image"), "a texture with a side of {} is over the limit of {}", side, limits::side);
  }
  const bool has_shader = std::ranges::any_of(passes, [](const auto& pass) { return pass && pass->is_shader(); });
  is_buffer = has_shader && draw::is_float(format);
  if (!fixed) fixed = image != nullptr || !pixels.empty() || (has_shader && may_persist());
  if (!clear.empty() && !may_persist())
    reader.warn(value.place_of("clear"), R"("clear" does nothing without "persist")");
  std::ranges::sort(clear);

  for (std::size_t i = 0; i < pixels.size() && !size.empty(); ++i) {
    const auto [x, y] = pixels[i].at.initial();
    if (pixels[i].at.is_constant() && (x >= size.width || y >= size.height)) {
      reader.fail(value.place_of("pixels").items()[i].place_of("at"),
                  "[{}, {}] is outside the texture, which is {} x {}", x, y, size.width, size.height);
    }
  }
}

}  // namespace scene

void spec::Codec<scene::Textures>::read(Reader& reader, const Value& value, const Range& /*range*/,
                                        scene::Textures& result) {
  if (!value.is_object()) return reader.fail_expecting(value, "an object of names and textures");
  scene::TextureGraph& graph = scene::SceneReader::of(reader).textures();
  scene::Tracer* const tracer = scene::SceneReader::of(reader).tracer();
  result.clear();
  for (const Member& member : value.members()) {
    const Reader::Scope scope(reader, reader.seed().with(member.key));
    graph.enter(result.size());
    scene::Texture& texture = result.emplace_back();
    texture.name = member.key;
    if (tracer != nullptr) tracer->enter({&member.value});
    spec::read(reader, member.value, texture);
    if (tracer == nullptr) continue;
    tracer->current().id = member.key;
    tracer->leave();
  }
  graph.leave();
  graph.refuse_cycles(result);
  graph.find_rings(result);
}

spec::Form spec::Codec<scene::Textures>::form(Schema& schema, const Range& range) {
  return map_form(Codec<scene::Texture>::form(schema, range));
}

void spec::Codec<scene::TextureName>::read(Reader& reader, const Value& value, const Range& /*range*/,
                                           scene::TextureName& result) {
  if (!value.is_string()) return reader.fail_expecting(value, "a texture's name");
  scene::SceneReader& scene_reader = scene::SceneReader::of(reader);
  result = scene_reader.textures().find(value);
  if (scene_reader.tracer() != nullptr) scene_reader.tracer()->current().textures.push_back(value.string());
}

spec::Form spec::Codec<scene::TextureName>::form(Schema& schema, const Range& range) {
  return {Codec<std::string>::form(schema, range).schema, "name"};
}

}  // namespace offstage
