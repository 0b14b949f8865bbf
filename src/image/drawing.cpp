#include "image/drawing.hpp"

namespace offstage::image {

std::shared_ptr<const Pixels> Drawing::level(const Level& level, ThreadPool* /*pool*/) const {
  const Vec2 scale = level.size.vec() / level.window.size();
  return drawn(Affine::scaling(scale) * Affine::translation(-level.window.origin()) * Affine::scaling(size.vec()),
               level.size);
}

Digest Drawing::key_of(const Affine& to_pixels, PixelSize room) const {
  Hasher key;
  for (const Vec2 part : {to_pixels.x_axis, to_pixels.y_axis, to_pixels.origin, room.vec()})
    key.add(part.x).add(part.y);
  return key.add(digest).digest();
}

}  // namespace offstage::image
