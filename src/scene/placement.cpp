#include "scene/placement.hpp"

namespace offstage::scene {
namespace {

Affine skewing(Vec2 degrees) {
  const Vec2 along_x = direction(degrees.x);
  const Vec2 along_y = direction(degrees.y);
  return {{1, along_y.y / along_y.x}, {along_x.y / along_x.x, 1}, {}};
}

}  // namespace

Placement Placement::of_canvas(PixelSize size, Coordinates coordinates, const Affine& to_frame, const Instant& when) {
  const Box box = Box::of_size(size.vec());
  return {
      .coordinates = coordinates, .when = when, .box = box, .world = to_frame * upright(coordinates, box.shape.rect)};
}

Placement Placement::place(const Node& child) const {
  const Room room{box.size(), when};
  const Box child_box = child.content->box(room);

  Affine local =
      Affine::rotation(child.rotation.at(when) * downwards(coordinates)) * Affine::scaling(child.scale.at(when));
  if (const Vec2 skew = child.skew.at(when); skew != Vec2{}) local = local * skewing(skew);
  local.origin = room.resolve(child.position);
  if (child_box.sized) local.origin = local.point(-child.anchor.at(when) * child_box.size());
  return {&child, coordinates, when, child_box, world * local};
}

}  // namespace offstage::scene
