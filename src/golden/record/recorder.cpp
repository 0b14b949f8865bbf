#include "golden/record/recorder.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <tuple>
#include <utility>

#include "assets/frame_cache.hpp"
#include "jobs/machine.hpp"
#include "offstage/version.hpp"
#include "scene/actions/flipbook.hpp"
#include "scene/evaluate/evaluate.hpp"
#include "scene/evaluate/inspect.hpp"

namespace offstage::golden {
namespace {

namespace fs = std::filesystem;
using scene::Origin;
using Kind = Ingredient::Kind;

Fingerprint fingerprint_of(const Digest& digest) { return static_cast<Fingerprint>(digest.low); }
Fingerprint fingerprint_of(std::string_view text) { return fingerprint_of(Digest::of(as_bytes(text))); }

Fingerprint fingerprint_of(const image::Bitmap& bitmap) {
  const std::span<const image::Rgba8> pixels = bitmap.pixels();
  const Digest digest = Digest::of({reinterpret_cast<const std::uint8_t*>(pixels.data()), pixels.size_bytes()});
  return fingerprint_of(digest) ^ static_cast<Fingerprint>(bitmap.width());
}

std::string spelling_of(std::string_view text) { return fmt::format("s{}:{}", text.size(), text); }

std::vector<const spec::Member*> sorted_members(const spec::Value& object) {
  std::vector<const spec::Member*> members;
  for (const spec::Member& member : object.members()) members.push_back(&member);
  std::ranges::sort(members, {}, &spec::Member::key);
  return members;
}

/// The one text that all ways of writing a value share.
std::string spelling_of(const spec::Value& value) {
  if (value.is_null()) return "z";
  if (value.is_boolean()) return value.boolean() ? "t" : "f";
  if (value.is_number()) return fmt::format("n{:016x}", std::bit_cast<std::uint64_t>(value.number() + 0.0));
  if (value.is_string()) return spelling_of(std::string_view(value.string()));
  std::string text = value.is_array() ? "[" : "{";
  for (const spec::Value& item : value.items()) text += spelling_of(item);
  for (const spec::Member* member : sorted_members(value)) {
    text += spelling_of(std::string_view(member->key)) + spelling_of(member->value);
  }
  return text + (value.is_array() ? ']' : '}');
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

void tidy(Uses& uses) {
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

/// A record's list of ingredients, which holds each once.
class Pantry {
 public:
  explicit Pantry(const fs::path& input) : folder_(input.parent_path()) {}

  std::size_t add(Ingredient ingredient) {
    const auto [place, is_new] = places_.try_emplace(
        {ingredient.kind, ingredient.name, ingredient.fingerprint, ingredient.sources}, ingredients_.size());
    if (is_new) ingredients_.push_back(std::move(ingredient));
    return place->second;
  }

  Uses add_files(Kind kind, const std::vector<assets::File>& files) {
    std::vector<std::pair<std::string, Fingerprint>> named;
    named.reserve(files.size());
    for (const assets::File& file : files) named.emplace_back(name_of(file.path), fingerprint_of(file.digest));
    std::ranges::sort(named);
    Uses uses;
    for (auto& [name, fingerprint] : named) uses.push_back(add({kind, std::move(name), fingerprint}));
    return uses;
  }

  std::size_t add_frame(const assets::LoadedAtlas& atlas, const std::string& name, Fingerprint pixels) {
    Uses sources;
    for (const assets::File& file : atlas.files) sources.push_back(add_files(Kind::file, {file}).front());
    return add({Kind::frame, name, pixels, std::move(sources)});
  }

  const Ingredient& operator[](std::size_t place) const { return ingredients_[place]; }
  std::vector<Ingredient> take() && { return std::move(ingredients_); }

 private:
  /// From the input's folder. Of a file that was named from the machine's root, only the last part.
  std::string name_of(const fs::path& file) const {
    const std::string prefix = (folder_ / "").native();
    const fs::path written = file.native().starts_with(prefix) ? fs::path(file.native().substr(prefix.size())) : file;
    if (written.is_relative()) return written.lexically_normal().string();
    const fs::path below =
        written.lexically_normal().lexically_relative(fs::absolute(folder_ / ".").lexically_normal());
    return (below.empty() || *below.begin() == ".." ? written.filename() : below).string();
  }

  fs::path folder_;
  std::vector<Ingredient> ingredients_;
  std::map<std::tuple<Kind, std::string, Fingerprint, Uses>, std::size_t> places_;
};

void gather_libraries(const Origin& origin, SystemLibraries& libraries) {
  libraries.insert(origin.libraries.begin(), origin.libraries.end());
  for (const Origin& inner : origin.inner) gather_libraries(inner, libraries);
}

/// A flag changes the picture as a key of the scene does, so a failure can name it.
std::vector<Ingredient> flags_of(const scene::View& view) {
  std::vector<Ingredient> flags;
  const auto add = [&](std::string name, const std::vector<std::string>& values) {
    std::string spelling;
    for (const std::string& value : values) spelling += spelling_of(std::string_view(value));
    if (!values.empty()) flags.push_back({Kind::key, std::move(name), fingerprint_of(spelling)});
  };
  if (view.scale != 1) add("--scale", {fmt::format("{}", view.scale)});
  add("--node", view.only);
  add("--exclude", view.excluded);
  if (view.texture) add("--texture", {*view.texture});
  return flags;
}

class Recorder {
 public:
  Recorder(const fs::path& input, const scene::Scene& scene, std::int64_t frame, const scene::View& view)
      : pantry_(input), size_(scene::output_size(scene, view)), when_(scene.instant(frame)) {
    record_.input = input.filename().string();
    for (const scene::NodeReport& node : scene::inspect(scene, frame, view)) boxes_.emplace(node.index, node.bounds);
    for (Ingredient& flag : flags_of(view)) record_.uses.push_back(pantry_.add(std::move(flag)));
  }

  Record record(const Origin& scene) && {
    constexpr auto draw_nothing = spec::names("$schema", "version", "variables", "test");
    for (const std::size_t file : pantry_.add_files(Kind::file, scene.files)) record_.uses.push_back(file);
    for (const spec::Member* key : sorted_members(scene.keys)) {
      if (std::ranges::count(draw_nothing, key->key) > 0) continue;
      record_.uses.push_back(pantry_.add({Kind::key, key->key, fingerprint_of(spelling_of(key->value))}));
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
    tidy(record_.uses);
    record_.ingredients = std::move(pantry_).take();
    return std::move(record_);
  }

 private:
  struct Texture {
    std::size_t ingredient = 0;
    PixelRect shown_within;
  };

  void add_texture(const Origin& texture) {
    Uses files = pantry_.add_files(Kind::file, texture.files);
    std::string spelling = spelling_of(texture.keys);
    for (const std::size_t file : files) spelling += fmt::format("{:08x}", pantry_[file].fingerprint);
    record_.uses.push_back(pantry_.add({Kind::texture, texture.id, fingerprint_of(spelling), std::move(files)}));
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
    tidy(node.uses);
    return bounds;
  }

  /// Gives what `origin` uses to the node at `place`, and spells its keys. A mask or a stamp with no id is a part of
  /// its owner, and so are its children with no id.
  std::string absorb(const Origin& origin, std::size_t place, bool is_part) {
    const RecordedNode owner{.depth = record_.nodes[place].depth, .bounds = record_.nodes[place].bounds};
    const Uses uses = uses_of(origin, owner.bounds);
    record_.nodes[place].uses.insert(record_.nodes[place].uses.end(), uses.begin(), uses.end());
    std::string spelling = spelling_of(origin.keys);
    for (const Origin* inner : sorted_inner(origin)) {
      if (inner->under == "children" && !is_part) continue;
      if (inner->id.empty()) {
        spelling += fmt::format("({}{})", spelling_of(std::string_view(inner->under)), absorb(*inner, place, true));
      } else {
        add_node(*inner, owner.depth + 1, "part", owner.bounds);
      }
    }
    return spelling;
  }

  Uses uses_of(const Origin& node, const PixelRect& bounds) {
    Uses uses = pantry_.add_files(Kind::file, node.files);
    for (const std::size_t font : pantry_.add_files(Kind::font, node.fonts)) uses.push_back(font);
    for (const std::string& name : node.textures) {
      Texture& texture = textures_[name];
      uses.push_back(texture.ingredient);
      texture.shown_within = hull_of(texture.shown_within, bounds, size_);
    }
    const auto* const framed = dynamic_cast<const scene::FramedContent*>(node.content.get());
    if (framed == nullptr || !node.atlas.atlas) return uses;
    const assets::AtlasFrame& frame = node.atlas.atlas->frames()[framed->flipbook().frame.at(when_)];
    const auto [known, is_new] = frames_.try_emplace({&frame, node.atlas.sheet.get()});
    if (is_new) {
      const Fingerprint pixels = fingerprint_of(node.atlas.cache->picture(*node.atlas.sheet, frame, {})->bitmap);
      known->second = pantry_.add_frame(node.atlas, frame.name, pixels);
    }
    uses.push_back(known->second);
    return uses;
  }

  Pantry pantry_;
  PixelSize size_;
  Instant when_;
  Record record_;
  std::map<draw::NodeIndex, Rect> boxes_;
  std::map<std::string, Texture> textures_;
  std::map<std::pair<const assets::AtlasFrame*, const image::Picture*>, std::size_t> frames_;
};

}  // namespace

Record record_of_scene(const fs::path& input, const scene::Scene& scene, const Origin& origin, std::int64_t frame,
                       std::string driver, const scene::View& view) {
  Record record = Recorder(input, scene, frame, view).record(origin);
  record.program = version;
  SystemLibraries libraries;
  gather_libraries(origin, libraries);
  record.libraries = jobs::versions_of(libraries);
  record.driver = std::move(driver);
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
  for (const Ingredient& flag : flags_of(view)) given.emplace(flag.name, flag.fingerprint);
  // The record of an atlas frame does not say.
  return !is_of_sprite(record) && recorded != given;
}

Record record_of_sprite(const jobs::Subject& subject, const image::Bitmap& pixels) {
  const jobs::Input& input = *subject.input;
  Pantry pantry(input.path);
  const std::size_t frame = pantry.add_frame(input.atlas, subject.frame->name, fingerprint_of(pixels));
  return {.input = input.path.filename().string(),
          .program = std::string(version),
          .ingredients = std::move(pantry).take(),
          .uses = {frame},
          .libraries = jobs::versions_of(input.atlas.sheet->libraries)};
}

}  // namespace offstage::golden
