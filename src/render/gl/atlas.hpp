#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "render/counts.hpp"
#include "render/gl/texture.hpp"

namespace offstage::render::opengl {

/// Small images side by side in one texture, so that their draws merge. They gather in memory, and go to GL together.
class Atlas {
 public:
  static constexpr int side = 1024;

  Atlas(const gl::Context& context, GlTexture::Channels channels, Counts& counts);

  /// `size` is no larger than the atlas. Nothing if there is no room.
  std::optional<PixelRect> reserve(PixelSize size);
  /// Where to write a texel of a place that was reserved since the last upload.
  std::uint8_t* texel(int x, int y) { return &texels_[(static_cast<std::size_t>(y) * side + x) * texel_bytes_]; }
  void upload();
  /// No draw may be waiting for a place.
  void clear() { shelf_ = fresh_ = {}; }

  const std::shared_ptr<GlTexture>& texture() const { return texture_; }

 private:
  Counts& counts_;
  std::size_t texel_bytes_;
  std::shared_ptr<GlTexture> texture_;
  std::vector<std::uint8_t> texels_;
  PixelRect shelf_;  ///< The filled part of the row that is being filled.
  PixelRect fresh_;  ///< Round what GL does not have yet.
};

}  // namespace offstage::render::opengl
