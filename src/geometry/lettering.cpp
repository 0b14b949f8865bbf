#include "geometry/lettering.hpp"

#include <utility>

namespace offstage {

Lettering::Lettering(std::vector<Placed> letters, const Affine& from_ems)
    : letters_(std::move(letters)), from_ems_(from_ems) {
  Hasher hasher;
  for (const Vec2 part : {from_ems.x_axis, from_ems.y_axis, from_ems.origin}) hasher.add(part.x).add(part.y);
  for (const auto& [letter, at] : letters_) {
    bounds_ = hull(bounds_, letter.bounds.moved(at));
    hasher.add(letter.key).add(at.x).add(at.y);
  }
  digest_ = hasher.digest();
}

Rect Lettering::bounds(const Affine& transform) const {
  const Affine map = transform * from_ems_;
  if (map.keeps_axes()) return map.bounds(bounds_);
  Rect all;
  for (const auto& [letter, at] : letters_) all = hull(all, letter.outline->bounds(map * Affine::translation(at)));
  return all;
}

Path Lettering::joined() const {
  Path path;
  for (const auto& [letter, at] : letters_) path.append(*letter.outline, from_ems_ * Affine::translation(at));
  return path;
}

}  // namespace offstage
