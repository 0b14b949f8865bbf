#include "render/gl/atlas.hpp"

#include <algorithm>

namespace offstage::render::opengl {

Atlas::Atlas(const gl::Context& context, GlTexture::Channels channels, Counts& counts)
    : counts_(counts),
      texel_bytes_(channels == GlTexture::Channels::red ? 1 : 4),
      texture_(std::make_shared<GlTexture>(context, PixelSize{side, side}, Format::rgba8, channels)) {}

std::optional<PixelRect> Atlas::reserve(PixelSize size) {
  texels_.resize(texel_bytes_ * side * side);
  if (shelf_.width + size.width > side) shelf_ = {0, shelf_.bottom(), 0, 0};
  if (shelf_.y + size.height > side) return std::nullopt;
  const PixelRect place{shelf_.width, shelf_.y, size.width, size.height};
  shelf_.width += size.width;
  shelf_.height = std::max(shelf_.height, size.height);
  fresh_ = hull(fresh_, place);
  return place;
}

void Atlas::upload() {
  if (fresh_.empty()) return;
  texture_->write(fresh_, texel(fresh_.x, fresh_.y), side);
  fresh_ = {};
  ++counts_.uploads;
}

}  // namespace offstage::render::opengl
