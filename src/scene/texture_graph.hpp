#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "scene/texture.hpp"

namespace offstage::scene {

/// While a scene is loaded: its textures' names and sizes, which a sprite may need before the texture is read, and
/// which of them shows which.
class TextureGraph {
 public:
  TextureGraph(spec::Reader& reader, const spec::Value& scene);

  /// The texture that the string `name` names. An unknown name fails.
  TextureName find(const spec::Value& name);

  /// Says that only the previous frame is wanted of the texture that `name` was just found to be. It must persist.
  void look_back(const spec::Value& name);

  /// What is found between these two is shown by that texture.
  void enter(std::size_t texture) { showing_ = texture; }
  void leave() { showing_.reset(); }
  /// Fails each cycle, and chains that are too long.
  void refuse_cycles(std::span<const Texture> textures);
  /// Sets the `ring` of the textures that read each other through previous frames.
  void find_rings(std::span<Texture> textures);

 private:
  struct Edge {
    std::size_t shown;
    spec::Offset offset;
    bool looks_back = false;
  };
  struct Vertex {
    const spec::Value* value;
    std::optional<PixelSize> size;
    std::vector<Edge> edges;
    int chain = 0;  ///< The most textures in a row from here; 0 until it is known.
  };

  PixelSize read_size(const spec::Value& texture);
  int follow(std::size_t index, std::span<const Texture> textures, std::vector<std::size_t>& way);
  std::vector<std::size_t> reached_from(std::size_t index) const;

  spec::Reader& reader_;
  std::vector<std::string_view> names_;
  std::unordered_map<std::string_view, std::size_t> indices_;
  std::vector<Vertex> vertices_;
  std::optional<std::size_t> showing_;
};

}  // namespace offstage::scene
