#include "scene/load/scene_reader.hpp"

#include <algorithm>
#include <utility>

#include "assets/pictures/picture.hpp"
#include "assets/pictures/svg_picture.hpp"
#include "base/strings/data_uri.hpp"
#include "base/strings/spelling.hpp"
#include "scene/actions/flipbook.hpp"
#include "scene/load/tracer.hpp"
#include "spec/typed_object.hpp"

namespace offstage::scene {
namespace {

using spec::Value;

const Value* string_at(const Value& object, std::string_view key) {
  const Value* value = object.find(key);
  return value != nullptr && value->is_string() ? value : nullptr;
}

/// Those of the keys that every node takes.
void add_common_keys(const Value& node, std::vector<std::string_view>& keys) {
  for (const spec::Member& member : node.members()) {
    if (std::ranges::count(Node::table().fields(), member.key, &spec::Field::name) > 0) keys.emplace_back(member.key);
  }
}

bool holds_share(const Value* lengths) {
  return lengths != nullptr && std::ranges::any_of(lengths->items(), &Value::is_string);
}

}  // namespace

SceneReader::SceneReader(const spec::Document& document, std::filesystem::path folder, const Catalogue& catalogue,
                         assets::Library& library, Tracer* tracer)
    : Reader(document),
      folders_(document, std::move(folder)),
      catalogue_(catalogue),
      library_(library),
      tracer_(tracer),
      definitions_(*this, document.root, catalogue),
      textures_(*this, document.root),
      fonts_(*this, document.root, folders_, library, files_) {
  // Nodes need these, and may stand before them in the file.
  if (const Value* lang = document.root.find("lang")) spec::read(*this, *lang, language_);
  if (const Value* coordinates = document.root.find("coordinates")) spec::read(*this, *coordinates, coordinates_);
}

void SceneReader::read_node(const Value& value, Node& node) {
  if (value.is_data()) return fail(value, "a variable's value cannot be a node");
  node.offset = value.offset();
  const Layers layers = follow_uses(value);
  const std::string outer_prefix = names_.prefix;
  name_node(layers, node);
  node.index = draw::NodeIndex{nodes_read_++};

  const Scope scope(*this, node.id.empty() ? seed() : Seed().with(node.id));
  if (tracer() != nullptr) tracer_->enter(layers);
  read_layers(layers, node);
  names_.prefix = outer_prefix;
  if (tracer() == nullptr) return;
  Origin& origin = tracer_->current();
  origin.id = node.id;
  origin.index = node.index;
  origin.content = node.content;
  tracer_->leave();
}

void SceneReader::check_definition(const Value& value) {
  Names scene_names = std::exchange(names_, {});
  const std::uint32_t nodes_read = nodes_read_;
  only_checking_ = true;
  Node unused;
  read_node(value, unused);
  only_checking_ = false;
  nodes_read_ = nodes_read;
  names_ = std::move(scene_names);
}

void SceneReader::note_file(const assets::File& file) {
  const bool is_new = noted_.insert(file.path.native()).second;
  if (!is_new && tracer() == nullptr) return;
  if (is_new) files_.push_back(file);
  if (tracer() != nullptr) tracer_->current().files.push_back(file);
  if (const auto alpha = assets::load_alpha_file(library_, file.path); alpha.content) note_file(alpha.file);
}

void SceneReader::note_libraries(const image::Picture& picture) {
  if (tracer() != nullptr) tracer_->current().libraries.merge(SystemLibraries(picture.libraries));
}

void SceneReader::note_picture_warnings(const std::vector<Diagnostic>& warnings) {
  for (const Diagnostic& warning : warnings) {
    if (std::ranges::count(picture_warnings_, warning) == 0) picture_warnings_.push_back(warning);
  }
}

void SceneReader::note_picture(const assets::Loaded<image::Picture>& picture) {
  note_file(picture.file);
  for (const assets::File& file : assets::files_within(*picture.content)) note_file(file);
  note_libraries(*picture.content);
  note_picture_warnings(assets::picture_warnings(picture.file.path, picture.content->warnings));
}

void SceneReader::note_atlas(const assets::LoadedAtlas& atlas) {
  note_picture_warnings(atlas.warnings);
  const std::ptrdiff_t earlier = tracer() != nullptr ? std::ssize(tracer_->current().files) : 0;
  for (const assets::File& file : atlas.files) note_file(file);
  if (tracer() == nullptr) return;
  Origin& origin = tracer_->current();
  for (const image::SharedPicture& sheet : atlas.sheets) note_libraries(*sheet);
  origin.atlas = atlas;
  origin.atlas.files.assign(origin.files.begin() + earlier, origin.files.end());
  origin.files.erase(origin.files.begin() + earlier, origin.files.end());
}

void SceneReader::note_shader(const assets::File& file, const std::shared_ptr<const draw::ShaderCode>& code) {
  note_file(file);
  if (std::ranges::find(shaders_, code) == shaders_.end()) shaders_.push_back(code);
}

std::shared_ptr<const image::Picture> SceneReader::picture(const Value& name, std::optional<bool> premultiplied) {
  if (!name.is_string() || name.string().empty()) {
    fail_expecting(name, "a file's name");
    return nullptr;
  }
  assets::Loaded<image::Picture>& picture =
      pictures_[{folders_.of(name).native() + '\0' + name.string(), premultiplied}];
  try {
    if (!is_data_uri(name.string())) {
      if (!picture.content) picture = assets::load_picture(library_, path_of(name), premultiplied);
      note_picture(picture);
      return picture.content;
    }
    if (!picture.content)
      picture.content =
          assets::embedded_picture(library_, from_data_uri(name.string()), folders_.of(name), {}, premultiplied);
    library_.note_picture(picture.content->digest, picture.content);
    for (const assets::File& file : assets::files_within(*picture.content)) note_file(file);
    note_libraries(*picture.content);
    for (const std::string& warning : picture.content->warnings) warn(name, warning);
  } catch (const Error& error) {
    fail(name, error);
  }
  return picture.content;
}

SceneReader::Layers SceneReader::follow_uses(const Value& value) {
  Layers layers{&value};
  while (Use::is(*layers.back())) {
    const Value* name = string_at(*layers.back(), "def");
    const Value* definition = name != nullptr ? definitions_.find(*name) : nullptr;
    if (definition == nullptr || only_checking_) break;
    layers.push_back(definition);
  }
  return layers;
}

void SceneReader::name_node(const Layers& layers, Node& node) {
  for (const Value* layer : layers) {
    const Value* id = string_at(*layer, "id");
    if (id != nullptr && id->string().empty()) fail(*id, "an id cannot be empty");
    if (id != nullptr && node.id.empty()) {
      node.id = names_.prefix + id->string();
      if (!names_.ids.insert(node.id).second) fail(*id, "another node already has the id {}", in_quotes(node.id));
      if (Use::is(*layer)) names_.prefix = node.id + '/';
    } else if (const Value* def = string_at(*layer, "def"); def != nullptr && node.id.empty()) {
      const int count = ++names_.unnamed_uses[names_.prefix + def->string()];
      names_.prefix += count == 1 ? def->string() + '/' : fmt::format("{}#{}/", def->string(), count);
    }
  }
}

void SceneReader::read_layers(const Layers& layers, Node& node) {
  std::vector<std::string_view> settled{"type", "if", "unless", "each"};
  const std::string id = node.id;
  for (const Value* layer : layers) {
    if (Use::is(*layer)) {
      Use use;
      spec::read_object(*this, *layer, std::array{spec::Target(use), spec::Target(node)}, settled);
      add_common_keys(*layer, settled);
    } else if (const NodeKind* kind = spec::read_kind(*this, *layer, catalogue_.nodes, spec::names(Use::type))) {
      NodeKind::Made made = kind->make();
      const bool centred = coordinates_ == Coordinates::cocos && made.object->is_picture();
      if (centred && std::ranges::count(settled, "anchor") == 0) node.anchor = Vec2{0.5, 0.5};
      spec::read_typed_object(*this, *layer, std::array{made.target, spec::Target(node)}, settled,
                              spec::types_among(catalogue_.nodes));
      made.object->finish(*this, *layer);
      node.type = kind->name;
      if (!node.actions.empty()) bind_frames(*this, node.actions, layers, coordinates_, *made.object);
      node.content = std::move(made.object);
      if (!node.content->has_box() && !only_checking_) warn_of_empty_box(*layer, node);
    } else {
      // The type is wrong, but there may be more to tell of what it holds.
      for (const Value& child : layer->place_of("children").items()) {
        if (layer->is_object()) read_node(child, node.children.emplace_back());
      }
    }
  }
  node.id = id;
  check_backdrop(layers, node);
  node.finish(*this, layers, coordinates_);
}

void SceneReader::check_backdrop(const Layers& layers, const Node& node) {
  for (std::size_t i = 0; i < node.backdrop.size(); ++i) {
    if (!node.backdrop[i] || !node.backdrop[i]->is_over_time()) continue;
    const Value* writer =
        *std::ranges::find_if(layers, [](const Value* layer) { return layer->find("backdrop") != nullptr; });
    fail(writer->place_of("backdrop"),
         "pass {} of this backdrop looks back in time, and a backdrop has only the present frame", i);
  }
}

void SceneReader::warn_of_empty_box(const Value& value, const Node& node) {
  if (node.clip.initial()) warn(value.place_of("clip"), "this group has no \"size\", so \"clip\" hides all of it");
  if (!node.backdrop.empty())
    warn(value.place_of("backdrop"), "this group has no \"size\", so \"backdrop\" covers nothing");
  for (const Value& child : value.place_of("children").items()) {
    for (const std::string_view key : {"position", "size"}) {
      if (holds_share(child.find(key))) warn(child.place_of(key), "the parent has no \"size\", so a share of it is 0");
    }
  }
}

}  // namespace offstage::scene
