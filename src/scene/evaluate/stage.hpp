#pragma once

#include <cstdint>
#include <optional>

#include "geometry/color.hpp"
#include "scene/evaluate/memory.hpp"
#include "scene/view.hpp"

namespace offstage::scene {

struct Scene;
struct Texture;

/// What one display list is being made for: the scene's picture, or a render texture's.
struct Stage {
  const Scene& scene;
  const View& view;
  Memory& memory;
  PixelSize pixels;
  Digest key;  ///< Of the scene, the view and the texture.

  const Texture* texture = nullptr;
  std::int64_t frame = 0;                     ///< The texture's own.
  std::optional<draw::TextureId> drawn_over;  ///< What a persisting texture held before that frame.

  std::int64_t nodes_painted = 0;
  std::int64_t points_painted = 0;
  std::int64_t particles_painted = 0;
  std::int64_t particle_steps = 0;
};

/// What comes down the tree from a node's ancestors, beside its placement.
struct Inherited {
  Stage* stage = nullptr;
  Color tint = Color::white();
  bool chosen = true;    ///< Within a subtree that the view asks for.
  int time_samples = 1;  ///< At how many instants the enclosing passes draw this.
};

}  // namespace offstage::scene
