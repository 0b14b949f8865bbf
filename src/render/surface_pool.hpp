#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "render/device.hpp"

namespace offstage::render {

/// Lends a device's textures to surfaces.
class SurfacePool {
 public:
  explicit SurfacePool(Device& device) : device_(device) {}

  /// Its pixels have no value yet. The texture comes back when its last owner goes.
  Surface take(const PixelRect& area, Format format);
  /// What would be in use with one more.
  std::int64_t bytes_lent_with(PixelSize size, Format format) const;

 private:
  void drop_idle();

  Device& device_;
  std::vector<std::shared_ptr<Texture>> textures_;  ///< The last to be lent is last.
};

}  // namespace offstage::render
