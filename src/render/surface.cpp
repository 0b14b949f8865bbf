#include "render/surface.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/limits.hpp"

namespace offstage::render {
namespace {

constexpr std::int64_t max_idle_pixels = std::int64_t{1} << 25;
constexpr std::size_t max_idle_textures = 64;
/// What the smallest layer costs in time, in pixels.
constexpr std::int64_t min_charge = 16'384;

bool is_idle(const std::shared_ptr<Texture>& texture) { return texture.use_count() == 1; }

std::int64_t bytes_of(PixelSize size, Format format) {
  switch (format) {
    case Format::r8: return size.area();
    case Format::rgba16f: return 8 * size.area();
    case Format::rgba32f: return 16 * size.area();
    case Format::rgba8: break;
  }
  return 4 * size.area();
}

}  // namespace

void SurfacePool::begin_frame(const Working& working) {
  working_ = working;
  frame_pixels_ = 0;
}

Surface SurfacePool::take(const PixelRect& area, Format format, int size_step) {
  const int max = std::min(limits::side, context_.driver().largest_side);
  if (area.width > max || area.height > max) {
    throw bad_input("drawing this needs {} x {} pixels at once; the limit is {} a side", area.width, area.height, max);
  }
  frame_pixels_ += std::max(area.size().area(), min_charge);
  if (frame_pixels_ > limits::layer_pixels_in_frame) {
    throw bad_input("the layers of one frame come to {} pixels or more; the limit is {}", frame_pixels_,
                    limits::layer_pixels_in_frame);
  }
  ++counts_.layers;
  counts_.layer_pixels += area.size().area();
  if (area.size() == working_.exact_size) size_step = 1;
  const auto rounded = [&](int side) { return std::min(max, (side + size_step - 1) / size_step * size_step); };
  std::shared_ptr<Texture> texture = texture_of({rounded(area.width), rounded(area.height)}, format);
  if (mirrors_ && format == Format::rgba8) texture->mirror(area.size());
  return {.texture = std::move(texture), .viewport = area, .area = area, .saturates = format == Format::rgba32f};
}

std::shared_ptr<Texture> SurfacePool::texture_of(PixelSize size, Format format) {
  const auto found = std::ranges::find_if(textures_, [&](const auto& texture) {
    return is_idle(texture) && texture->size() == size && texture->format() == format;
  });
  if (found != textures_.end()) {
    std::rotate(found, found + 1, textures_.end());
  } else {
    make_room(size, format);
    textures_.push_back(std::make_shared<Texture>(context_, size, format));
  }
  return textures_.back();
}

void SurfacePool::make_room(PixelSize size, Format format) {
  std::int64_t lent = bytes_of(size, format);
  std::int64_t idle = 0;
  std::size_t idle_count = 0;
  for (std::size_t place = textures_.size(); place-- > 0;) {
    std::shared_ptr<Texture>& texture = textures_[place];
    if (!is_idle(texture)) {
      lent += bytes_of(texture->size(), texture->format());
      continue;
    }
    idle += texture->size().area();
    if (idle > max_idle_pixels || ++idle_count > max_idle_textures) texture = nullptr;
  }
  std::erase(textures_, nullptr);
  if (lent > limits::texture_bytes) {
    throw bad_input("textures and nested layers need {} bytes at once, over the limit of {}", lent,
                    limits::texture_bytes);
  }
}

}  // namespace offstage::render
