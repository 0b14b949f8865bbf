#include "golden/record/recorder.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "assets/pictures/frame_cache.hpp"
#include "golden/record/ingredient_list.hpp"
#include "golden/record/map_layers.hpp"
#include "jobs/machine.hpp"
#include "nodes/map/tilemap.hpp"
#include "offstage/version.hpp"
#include "scene/actions/flipbook.hpp"
#include "scene/evaluate/evaluate.hpp"
#include "scene/evaluate/inspect.hpp"

namespace offstage::golden {
namespace {

namespace fs = std::filesystem;
using scene::Origin;
using Kind = Ingredient::Kind;

Fingerprint fingerprint_of_pixels(const image::Bitmap& bitmap) {
  const std::span<const image::Rgba8> pixels = bitmap.pixels();
  const Digest digest = Digest::of({reinterpret_cast<const std::uint8_t*>(pixels.data()), pixels.size_bytes()});
  return fingerprint_of(digest) ^ static_cast<Fingerprint>(bitmap.width());
}

/// By the key that holds them, whatever the file's order of keys.
std::vector<const Origin*> sorted_inner(const Origin& origin) {
  std::vector<const Origin*> inner;
  inner.reserve(origin.inner.size());
  for (const Origin& each : origin.inner) inner.push_back(&each);
  std::ranges::stable_sort(inner, {}, [](const Origin* each) {
    return std::pair<std::string_view, std::string_view>(each->under,
                                                         each->under == "textures" ? std::string_view(each->id) : "");
  });
  return inner;
}

void sort_unique(Uses& uses) {
  std::ranges::sort(uses);
  uses.erase(std::unique(uses.begin(), uses.end()), uses.end());
}

PixelRect hull_of(const PixelRect& first, const PixelRect& second, PixelSize within) {
  return pixels_touched(hull(first.rect(), second.rect()), PixelRect::of(within));
}

/// A level line or brush, or an emitter, draws round a box that has no area.
Rect outline_of(const Origin& node, const Rect& box) {
  const bool has_children = std::ranges::count(node.inner, "children", &Origin::under) > 0;
  if (has_children || node.keys.place_of("type").string() == "group") return box;
  return box.grown({box.left == box.right ? 1.0 : 0.0, box.top == box.bottom ? 1.0 : 0.0});
}

void gather_libraries(const Origin& origin, SystemLibraries& libraries) {
  libraries.insert(origin.libraries.begin(), origin.libraries.end());
  for (const Origin& inner : origin.inner) gather_libraries(inner, libraries);
}

/// A flag changes the picture as a key of the scene does, so a failure can name it.
std::vector<Ingredient> view_ingredients(const scene::View& view) {
  std::vector<Ingredient> flags;
  const auto add = [&](std::string name, const std::vector<std::string>& values) {
    std::string spelling;
    for (const std::string& value : values) spelling += spelling_of(value);
    if (!values.empty()) flags.push_back({Kind::key, std::move(name), fingerprint_of(spelling)});
  };
  if (view.scale != 1) add("--scale", {fmt::format("{}", view.scale)});
  add("--node", view.only);
  add("--exclude", view.excluded);
  if (view.texture) add("--texture", {*view.texture});
  return flags;
}

/// With the masks and stamps that have no id, and their children.
spec::Value keys_with_parts(const Origin& origin, bool is_part) {
  spec::Value keys = origin.keys;
  spec::Value children = spec::Value::array();
  for (const Origin& inner : origin.inner) {
    if (!inner.id.empty()) continue;
    if (inner.under != "children") keys.set(inner.under, keys_with_parts(inner, true));
    if (inner.under == "children" && is_part) children.push(keys_with_parts(inner, true));
  }
  if (!children.items().empty()) keys.set("children", std::move(children));
  return keys;
}

class Recorder {
 public:
  Recorder(const fs::path& input, const scene::Scene& scene, std::int64_t frame, assets::Library& library,
           const scene::View& view, std::vector<RecordedVariable> variables)
      : ingredients_(input, library), size_(scene::output_size(scene, view)), when_(scene.instant(frame)) {
    record_.input = input.filename().string();
    record_.variables = std::move(variables);
    for (const scene::NodeReport& node : scene::inspect(scene, frame, view)) boxes_.emplace(node.index, node.bounds);
    for (Ingredient& flag : view_ingredients(view)) record_.uses.push_back(ingredients_.add(std::move(flag)));
  }

  Record record(const Origin& scene) && {
    constexpr auto draw_nothing = spec::names("$schema", "version", "variables", "test");
    for (const std::size_t file : ingredients_.add_files(Kind::file, scene.files)) record_.uses.push_back(file);
    for (const spec::Member* key : sorted_members(scene.keys)) {
      if (std::ranges::count(draw_nothing, key->key) > 0) continue;
      record_.uses.push_back(
          ingredients_.add({Kind::key, key->key, fingerprint_of(spelling_of(key->value)), {}, kept(key->value)}));
    }
    const std::vector<const Origin*> inner = sorted_inner(scene);
    for (const Origin* each : inner) {
      if (each->under == "textures") add_texture(*each);
    }
    for (const Origin* each : inner) {
      if (each->under != "textures") {
        add_node(*each, 0, each->under, {});
        continue;
      }
      const std::string under = fmt::format("textures/{}/nodes", each->id);
      for (const Origin& node : each->inner) add_node(node, 0, under, textures_[each->id].shown_within);
    }
    sort_unique(record_.uses);
    add_reads(scene, record_.reads);
    sort_unique(record_.reads);
    record_.ingredients = std::move(ingredients_).take();
    return std::move(record_);
  }

 private:
  /// The rest have only their fingerprints, which keeps a record small.
  static constexpr std::size_t max_nodes_with_keys = 5'000;

  struct Texture {
    std::size_t ingredient = 0;
    PixelRect shown_within;
  };

  void add_texture(const Origin& texture) {
    Uses files = ingredients_.add_files(Kind::file, texture.files);
    std::string spelling = spelling_of(texture.keys);
    for (const std::size_t file : files) spelling += hex_of(ingredients_[file].fingerprint);
    record_.uses.push_back(ingredients_.add(
        {Kind::texture, texture.id, fingerprint_of(spelling), std::move(files), kept_members(texture.keys)}));
    textures_[texture.id].ingredient = record_.uses.back();
  }

  /// A node that `inspect` does not place, in a mask or a texture, takes the bounds of what shows it.
  PixelRect add_node(const Origin& origin, std::size_t depth, const std::string& under, PixelRect bounds) {
    const auto box = boxes_.find(origin.index);
    if (box != boxes_.end()) bounds = pixels_touched(outline_of(origin, box->second), PixelRect::of(size_));
    const std::size_t place = record_.nodes.size();
    record_.nodes.push_back({depth, under, origin.id, origin.keys.place_of("type").string(), 0, bounds});
    const Fingerprint fingerprint = fingerprint_of(absorb(origin, place, false));

    const bool takes_childrens_bounds = bounds.empty();
    for (const Origin& child : origin.inner) {
      if (child.under != "children") continue;
      const PixelRect inside = add_node(child, depth + 1, child.under, record_.nodes[place].bounds);
      if (takes_childrens_bounds) bounds = hull_of(bounds, inside, size_);
    }
    RecordedNode& node = record_.nodes[place];
    node.fingerprint = fingerprint;
    node.bounds = bounds;
    if (place < max_nodes_with_keys) node.keys = kept_members(keys_with_parts(origin, false));
    node.line = origin.line;
    node.item = origin.item;
    if (!origin.included_file.empty()) node.included_file = ingredients_.name_of(origin.included_file);
    sort_unique(node.uses);
    sort_unique(node.reads);
    return bounds;
  }

  /// Gives what `origin` uses to the node at `place`, and spells its keys. A mask or a stamp with no id is a part of
  /// its owner, and so are its children with no id.
  std::string absorb(const Origin& origin, std::size_t place, bool is_part) {
    const RecordedNode owner{.depth = record_.nodes[place].depth, .bounds = record_.nodes[place].bounds};
    const Uses uses = uses_of(origin, owner.bounds);
    record_.nodes[place].uses.insert(record_.nodes[place].uses.end(), uses.begin(), uses.end());
    add_reads(origin, record_.nodes[place].reads);
    std::string spelling = spelling_of(origin.keys);
    for (const Origin* inner : sorted_inner(origin)) {
      if (inner->under == "children" && !is_part) continue;
      if (inner->id.empty()) {
        spelling += fmt::format("({}{})", spelling_of(inner->under), absorb(*inner, place, true));
      } else {
        add_node(*inner, owner.depth + 1, "part", owner.bounds);
      }
    }
    return spelling;
  }

  void add_reads(const Origin& origin, Uses& reads) const {
    const std::vector<RecordedVariable>& all = record_.variables;
    for (const std::string& name : origin.variables) {
      const auto found = std::ranges::lower_bound(all, name, {}, &RecordedVariable::name);
      if (found != all.end() && found->name == name) reads.push_back(static_cast<std::size_t>(found - all.begin()));
    }
  }

  Uses uses_of(const Origin& node, const PixelRect& bounds) {
    Uses uses = ingredients_.add_files(Kind::file, node.files);
    for (const std::size_t font : ingredients_.add_files(Kind::font, node.fonts)) uses.push_back(font);
    for (const std::string& name : node.textures) {
      Texture& texture = textures_[name];
      uses.push_back(texture.ingredient);
      texture.shown_within = hull_of(texture.shown_within, bounds, size_);
    }
    if (const assets::TileMap* const map = nodes::map_shown_by(node.content.get())) {
      const std::size_t file = ingredients_.add_files(Kind::file, {map->files.front()}).front();
      for (Ingredient& layer : layers_of(*map, file)) uses.push_back(ingredients_.add(std::move(layer)));
    }
    const auto* const framed = dynamic_cast<const scene::FramedContent*>(node.content.get());
    if (framed == nullptr || !node.atlas.atlas) return uses;
    const assets::AtlasFrame& frame = node.atlas.atlas->frames()[framed->flipbook().frame.at(when_)];
    const auto [known, is_new] = frames_.try_emplace({&frame, &node.atlas.sheet_of(frame)});
    if (is_new) {
      const Fingerprint pixels =
          fingerprint_of_pixels(node.atlas.cache->picture(node.atlas.sheet_of(frame), frame, {})->pixels()->bitmap);
      known->second = ingredients_.add_frame(node.atlas, frame.name, pixels);
    }
    uses.push_back(known->second);
    return uses;
  }

  IngredientList ingredients_;
  PixelSize size_;
  Instant when_;
  Record record_;
  std::map<draw::NodeIndex, Rect> boxes_;
  std::map<std::string, Texture> textures_;
  std::map<std::pair<const assets::AtlasFrame*, const image::Picture*>, std::size_t> frames_;
};

}  // namespace

Record record_of_scene(const fs::path& input, const scene::Scene& scene, const Origin& origin, std::int64_t frame,
                       assets::Library& library, const scene::View& view, std::vector<RecordedVariable> variables) {
  Record record = Recorder(input, scene, frame, library, view, std::move(variables)).record(origin);
  record.program = version;
  SystemLibraries libraries;
  gather_libraries(origin, libraries);
  record.libraries = jobs::versions_of(libraries);
  return record;
}

bool is_of_sprite(const Record& record) {
  return record.nodes.empty() && !record.ingredients.empty() && record.ingredients.back().kind == Kind::frame;
}

bool is_of_another_view(const Record& record, const scene::View& view) {
  std::map<std::string, Fingerprint> recorded;
  std::map<std::string, Fingerprint> given;
  for (const Ingredient& each : record.ingredients) {
    if (each.kind == Kind::key && each.name.starts_with("--")) recorded.emplace(each.name, each.fingerprint);
  }
  for (const Ingredient& flag : view_ingredients(view)) given.emplace(flag.name, flag.fingerprint);
  // The record of an atlas frame does not say.
  return !is_of_sprite(record) && recorded != given;
}

Record record_of_sprite(const jobs::Subject& subject, const image::Bitmap& pixels, assets::Library& library) {
  const jobs::Input& input = *subject.input;
  IngredientList ingredients(input.path, library);
  const std::size_t frame = ingredients.add_frame(input.atlas, subject.frame->name, fingerprint_of_pixels(pixels));
  return {.input = input.path.filename().string(),
          .program = std::string(version),
          .ingredients = std::move(ingredients).take(),
          .uses = {frame},
          .libraries = jobs::versions_of(input.atlas.sheet_of(*subject.frame).libraries)};
}

}  // namespace offstage::golden
