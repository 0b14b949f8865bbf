#include "scene/texture_graph.hpp"

#include <algorithm>

#include "base/strings/spelling.hpp"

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

void TextureGraph::look_back(const spec::Value& name) {
  const auto found = name.is_string() ? indices_.find(name.string()) : indices_.end();
  if (found == indices_.end()) return;
  const spec::Value* persist = vertices_[found->second].value->find("persist");
  if (persist == nullptr || (persist->is_boolean() && !persist->boolean()))
    reader_.fail(name, R"(the texture {} has no previous frame without "persist")", name.describe());
  if (showing_ && *showing_ < vertices_.size() && !vertices_[*showing_].edges.empty())
    vertices_[*showing_].edges.back().looks_back = true;
}

PixelSize TextureGraph::read_size(const spec::Value& texture) {
  PixelSize size;
  PictureFile image;
  if (const spec::Value* written = texture.find("size")) {
    spec::read(reader_, *written, size);
  } else if (const spec::Value* name = texture.find("image")) {
    spec::read(reader_, *name, image);
  }
  return image ? image->size : size;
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
    if (edge.looks_back || (edge.shown == index && textures[index].may_persist())) continue;
    if (auto member = std::ranges::find(way, edge.shown); member != way.end()) {
      std::string cycle;
      for (; member != way.end(); ++member) cycle += in_quotes(names_[*member]) + " shows ";
      std::string_view hint;
      if (textures[edge.shown].may_persist()) hint = R"(; a shader's input reads its last frame with "previous": true)";
      if (edge.shown == index) hint = R"(, which needs "persist")";
      reader_.fail_at(edge.offset,
                      fmt::format("a cycle of textures: {}{}{}", cycle, in_quotes(names_[edge.shown]), hint));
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

/// With itself first. The search stops once it is past the limit of a chain.
std::vector<std::size_t> TextureGraph::reached_from(std::size_t index) const {
  std::vector<std::size_t> reached{index};
  for (std::size_t next = 0; next < reached.size(); ++next) {
    for (const Edge& edge : vertices_[reached[next]].edges) {
      if (std::ranges::count(reached, edge.shown) == 0) reached.push_back(edge.shown);
      if (std::ssize(reached) > limits::texture_chain) return reached;
    }
  }
  return reached;
}

void TextureGraph::find_rings(std::span<Texture> textures) {
  if (textures.size() != vertices_.size()) return;
  std::vector<bool> is_done(vertices_.size());
  for (std::size_t index = 0; index < vertices_.size(); ++index) {
    for (const Edge& edge : vertices_[index].edges) {
      if (!edge.looks_back || edge.shown == index || is_done[edge.shown]) continue;
      is_done[edge.shown] = true;
      std::vector<std::size_t> ring = reached_from(edge.shown);
      if (std::ssize(ring) > limits::texture_chain) {
        reader_.fail_at(edge.offset,
                        fmt::format("the previous frame of {} is made from more textures than the limit of {}",
                                    in_quotes(names_[edge.shown]), limits::texture_chain));
        reader_.give_up();
      }
      std::erase_if(ring, [&](std::size_t other) { return std::ranges::count(reached_from(other), edge.shown) == 0; });
      if (ring.size() == 1) continue;
      std::ranges::sort(ring);
      for (const std::size_t member : ring) textures[member].ring = ring;
    }
  }
}

}  // namespace offstage::scene
