#include "render/surface_pool.hpp"

#include <algorithm>
#include <ranges>

namespace offstage::render {
namespace {

constexpr std::int64_t max_idle_bytes = std::int64_t{64} << 20;
constexpr std::size_t max_idle_textures = 64;

bool is_idle(const std::shared_ptr<Texture>& texture) { return texture.use_count() == 1; }

std::int64_t bytes_of(PixelSize size, Format format) { return size.area() * (format == Format::rgba8 ? 4 : 16); }

}  // namespace

Surface SurfacePool::take(const PixelRect& area, Format format) {
  const auto found = std::ranges::find_if(textures_, [&](const auto& texture) {
    return is_idle(texture) && texture->format() == format && texture->try_reshape(area.size());
  });
  if (found != textures_.end()) {
    std::rotate(found, found + 1, textures_.end());
  } else {
    drop_idle();
    textures_.push_back(device_.create(area.size(), format));
  }
  return {.texture = textures_.back(), .viewport = area, .area = area};
}

std::int64_t SurfacePool::bytes_lent_with(PixelSize size, Format format) const {
  std::int64_t bytes = bytes_of(size, format);
  for (const std::shared_ptr<Texture>& texture : textures_)
    bytes += is_idle(texture) ? 0 : bytes_of(texture->size(), texture->format());
  return bytes;
}

void SurfacePool::drop_idle() {
  std::int64_t bytes = 0;
  std::size_t count = 0;
  for (std::shared_ptr<Texture>& texture : textures_ | std::views::reverse) {
    if (!is_idle(texture)) continue;
    bytes += bytes_of(texture->size(), texture->format());
    if (bytes > max_idle_bytes || ++count > max_idle_textures) texture = nullptr;
  }
  std::erase(textures_, nullptr);
}

}  // namespace offstage::render
