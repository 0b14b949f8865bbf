#include "render/atlas.hpp"

#include <algorithm>

namespace offstage::render {

void Atlas::clear() {
  places_.clear();
  shelf_ = {};
}

std::optional<PixelRect> Atlas::find(const Digest& key) const {
  const auto found = places_.find(key);
  return found == places_.end() ? std::nullopt : std::optional(found->second);
}

PixelRect Atlas::add(const Digest& key, PixelSize size, const void* texels) {
  if (!texture_) texture_ = std::make_unique<Texture>(context_, PixelSize{side_, side_}, format_);
  if (shelf_.width + size.width > side_) shelf_ = {0, shelf_.bottom(), 0, 0};
  if (shelf_.y + size.height > side_) {
    flush_();
    clear();
  }
  const PixelRect place{shelf_.width, shelf_.y, size.width, size.height};
  shelf_.width += size.width;
  shelf_.height = std::max(shelf_.height, size.height);
  texture_->write(place, texels, size.width);
  ++counts_.uploads;
  places_.emplace(key, place);
  return place;
}

}  // namespace offstage::render
