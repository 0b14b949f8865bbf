#pragma once

#include <functional>
#include <optional>
#include <unordered_map>
#include <utility>

#include "base/digest.hpp"
#include "render/renderer.hpp"
#include "render/texture.hpp"

namespace offstage::render {

/// Small images side by side in one texture, so that their draws merge. It starts afresh in each frame: a place may
/// depend on this frame's drawing, never on an earlier one's.
class Atlas {
 public:
  /// Draws all that is waiting, before its places are lost.
  using Flush = std::function<void()>;

  Atlas(const gl::Context& context, Flush flush, Counts& counts, Format format, int side)
      : context_(context), flush_(std::move(flush)), counts_(counts), format_(format), side_(side) {}

  void clear();
  std::optional<PixelRect> find(const Digest& key) const;
  /// `size` is no larger than the atlas. Earlier places may be lost.
  PixelRect add(const Digest& key, PixelSize size, const void* texels);
  /// Only once something has been added.
  const Texture& texture() const { return *texture_; }

 private:
  const gl::Context& context_;
  Flush flush_;
  Counts& counts_;
  Format format_;
  int side_;
  std::unique_ptr<Texture> texture_;
  std::unordered_map<Digest, PixelRect> places_;
  PixelRect shelf_;  ///< The filled part of the row that is being filled.
};

}  // namespace offstage::render
