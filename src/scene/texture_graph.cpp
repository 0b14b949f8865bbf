#include "scene/texture_graph.hpp"

#include <algorithm>

#include "base/spelling.hpp"

namespace offstage::scene {

TextureGraph::TextureGraph(spec::Reader& reader, const spec::Value& scene) : reader_(reader) {
  const spec::Value* textures = scene.find("textures");
  if (textures == nullptr) return;
  for (const spec::Member& member : textures->members()) {
    indices_.try_emplace(member.key, names_.size());
    names_.emplace_back(member.key);
    vertices_.push_back({&member.value});
  }
}

TextureName TextureGraph::find(const spec::Value& name) {
  const auto found = indices_.find(name.string());
  if (found == indices_.end()) {
    reader_.fail(name, "unknown texture {}{}", name.describe(), reader_.hints().hint(name.string(), names_.size(), [&] {
      return spelling_hint(name.string(), names_);
    }));
    return {};
  }
  const std::size_t index = found->second;
  if (showing_ && *showing_ < vertices_.size()) vertices_[*showing_].edges.push_back({index, name.offset()});
  Vertex& vertex = vertices_[index];
  if (!vertex.size) vertex.size = read_size(*vertex.value);
  return {index, *vertex.size};
}

PixelSize TextureGraph::read_size(const spec::Value& texture) {
  PixelSize size;
  PictureFile image;
  if (const spec::Value* written = texture.find("size")) {
    spec::read(reader_, *written, size);
  } else if (const spec::Value* name = texture.find("image")) {
    spec::read(reader_, *name, image);
  }
  return image ? image->bitmap.size() : size;
}

void TextureGraph::refuse_cycles(std::span<const Texture> textures) {
  // They differ only if the key "textures" is repeated, which has failed already.
  if (textures.size() != vertices_.size()) return;
  std::vector<std::size_t> way;
  for (std::size_t index = 0; index < vertices_.size(); ++index) follow(index, textures, way);
}

int TextureGraph::follow(std::size_t index, std::span<const Texture> textures, std::vector<std::size_t>& way) {
  Vertex& vertex = vertices_[index];
  if (vertex.chain > 0) return vertex.chain;
  way.push_back(index);
  int longest = 0;
  for (const Edge& edge : vertex.edges) {
    if (edge.shown == index && textures[index].may_persist()) continue;
    if (auto member = std::ranges::find(way, edge.shown); member != way.end()) {
      std::string cycle;
      for (; member != way.end(); ++member) cycle += in_quotes(names_[*member]) + " shows ";
      reader_.fail_at(edge.offset, fmt::format("a cycle of textures: {}{}{}", cycle, in_quotes(names_[edge.shown]),
                                               edge.shown == index ? R"(, which needs "persist")" : ""));
      continue;
    }
    if (std::ssize(way) < limits::texture_chain) longest = std::max(longest, follow(edge.shown, textures, way));
    if (std::ssize(way) + std::max(longest, 1) > limits::texture_chain) {
      reader_.fail_at(edge.offset, fmt::format("{} starts a chain of textures longer than the limit of {}",
                                               in_quotes(names_[way.front()]), limits::texture_chain));
      reader_.give_up();
    }
  }
  way.pop_back();
  return vertex.chain = longest + 1;
}

}  // namespace offstage::scene
