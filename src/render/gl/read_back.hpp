#pragma once

#include <cstddef>
#include <span>

#include "render/gl/texture.hpp"

namespace offstage::render::opengl {

/// Brings a texture's texels to the CPU. A GPU copies them into a pixel buffer behind a fence, and not inside the
/// driver's call, so it draws other workers' frames meanwhile.
class ReadBack {
 public:
  explicit ReadBack(const gl::Context& context) : context_(context) {}

  /// `texels` has room for all of them in that format.
  void read(const GlTexture& texture, Format format, std::span<std::byte> texels);

 private:
  void wait_for_copy() const;

  const gl::Context& context_;
  gl::Buffer buffer_;
  std::size_t capacity_ = 0;
};

}  // namespace offstage::render::opengl
