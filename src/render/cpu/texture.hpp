#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "image/bitmap.hpp"
#include "render/surface.hpp"

namespace offstage::render::cpu {

/// Texels in memory, with no padding between rows.
class MemoryTexture final : public Texture {
 public:
  MemoryTexture(PixelSize size, Format format) : Texture(size, format), room_(size.area()) { allocate(size); }
  /// It shows the bitmap, and never changes.
  explicit MemoryTexture(std::shared_ptr<const image::Bitmap> bitmap)
      : Texture(bitmap->size(), Format::rgba8), shown_(std::move(bitmap)) {}

  static MemoryTexture& of(Texture& texture) { return static_cast<MemoryTexture&>(texture); }
  static const MemoryTexture& of(const Texture& texture) { return static_cast<const MemoryTexture&>(texture); }

  // Each format has one of these.
  const image::Bitmap& bytes() const { return shown_ ? *shown_ : bytes_; }
  image::Bitmap& bytes() { return bytes_; }
  const std::vector<Float4>& floats() const { return floats_; }
  std::vector<Float4>& floats() { return floats_; }

 private:
  void allocate(PixelSize size) {
    format() == Format::rgba8 ? bytes_.reshape(size) : floats_.resize(static_cast<std::size_t>(size.area()));
  }

  bool reshape_memory(PixelSize size) override {
    if (size.area() > room_ + room_ / 4 || size.area() < room_ / 2) return false;
    allocate(size);
    return true;
  }

  std::int64_t room_ = 0;  ///< The pixels that it was made for.
  std::shared_ptr<const image::Bitmap> shown_;
  image::Bitmap bytes_;
  std::vector<Float4> floats_;
};

}  // namespace offstage::render::cpu
