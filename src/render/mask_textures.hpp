#pragma once

#include <memory>

#include "render/atlas.hpp"
#include "render/patch.hpp"

namespace offstage::render {

/// Brings the masks of paths to GL.
class MaskTextures {
 public:
  /// `flush` draws all that is waiting, and may use an earlier mask.
  MaskTextures(const gl::Context& context, const Atlas::Flush& flush, Counts& counts);

  void begin_frame() { atlas_.clear(); }
  /// The same cover, with its levels in a texture. It lives until the next is made.
  Cover uploaded(Cover cover, const Cover::Levels& levels);

 private:
  const Texture& alone(const Cover::Levels& levels);

  const gl::Context& context_;
  Atlas::Flush flush_;
  Counts& counts_;
  Atlas atlas_;
  std::unique_ptr<Texture> large_;
};

}  // namespace offstage::render
