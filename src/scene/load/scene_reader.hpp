#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "assets/atlas.hpp"
#include "assets/library.hpp"
#include "draw/shader_code.hpp"
#include "scene/catalogue.hpp"
#include "scene/coordinates.hpp"
#include "scene/language.hpp"
#include "scene/load/definitions.hpp"
#include "scene/load/font_book.hpp"
#include "scene/node.hpp"
#include "scene/texture_graph.hpp"

namespace offstage::scene {

class Tracer;

/// The Reader of a scene. It knows the scene's definitions, ids and files.
class SceneReader final : public spec::Reader {
 public:
  /// The scene's paths are relative to `folder`.
  SceneReader(const spec::Document& document, std::filesystem::path folder, const Catalogue& catalogue,
              assets::Library& library, Tracer* tracer = nullptr);

  /// For the codecs of a scene's parts, which no other Reader meets.
  static SceneReader& of(spec::Reader& reader) { return dynamic_cast<SceneReader&>(reader); }

  const Catalogue& catalogue() const { return catalogue_; }
  assets::Library& library() { return library_; }
  const Language& language() const { return language_; }
  FontBook& fonts() { return fonts_; }
  TextureGraph& textures() { return textures_; }
  const std::vector<assets::File>& files() const { return files_; }
  /// Those that lie in the scene's pictures, each once.
  const std::vector<Diagnostic>& picture_warnings() const { return picture_warnings_; }
  const draw::ShaderCodes& shaders() const { return shaders_; }

  /// Null unless what is being read is traced.
  Tracer* tracer() const { return only_checking_ ? nullptr : tracer_; }

  /// Where the string `name` leads from the folder of the file that holds it.
  std::filesystem::path path_of(const spec::Value& name) const { return folders_.of(name) / name.string(); }
  /// Counts a file among those that the scene was made from.
  void note_file(const assets::File& file);
  void note_picture(const assets::Loaded<image::Picture>& picture);
  void note_atlas(const assets::LoadedAtlas& atlas);
  void note_shader(const assets::File& file, const std::shared_ptr<const draw::ShaderCode>& code);

  void read_node(const spec::Value& value, Node& node);
  /// Reads a definition only for its mistakes.
  void check_definition(const spec::Value& value);
  /// The picture in the file that the string `name` names, or in its data: URI. Null if it fails.
  std::shared_ptr<const image::Picture> picture(const spec::Value& name, std::optional<bool> premultiplied = {});

 private:
  /// The ids that are taken, and what the enclosing uses put before new ones.
  struct Names {
    std::string prefix;
    std::unordered_set<std::string> ids;
    std::unordered_map<std::string, int> unnamed_uses;
  };
  /// A node's object, or a `use` and each definition that it leads to. An earlier one's keys replace a later one's.
  using Layers = std::vector<const spec::Value*>;

  void note_libraries(const image::Picture& picture);
  void note_picture_warnings(const std::vector<Diagnostic>& warnings);
  Layers follow_uses(const spec::Value& value);
  /// Gives the node its id, and what lies inside it their prefix.
  void name_node(const Layers& layers, Node& node);
  void read_layers(const Layers& layers, Node& node);
  void check_backdrop(const Layers& layers, const Node& node);
  void warn_of_empty_box(const spec::Value& value, const Node& node);

  Folders folders_;
  const Catalogue& catalogue_;
  assets::Library& library_;
  Tracer* tracer_;
  Definitions definitions_;
  TextureGraph textures_;
  Coordinates coordinates_ = Coordinates::image;
  Language language_;
  Names names_;
  bool only_checking_ = false;
  std::uint32_t nodes_read_ = 0;
  std::map<std::pair<std::string, std::optional<bool>>, assets::Loaded<image::Picture>> pictures_;
  std::vector<assets::File> files_;
  std::unordered_set<std::string> noted_;
  std::vector<Diagnostic> picture_warnings_;
  draw::ShaderCodes shaders_;
  FontBook fonts_;
};

}  // namespace offstage::scene
