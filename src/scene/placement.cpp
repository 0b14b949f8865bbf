#include "scene/placement.hpp"

#include <algorithm>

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
  return {&child, this, coordinates, when, child_box, world * local};
}

Placement Placement::place_point(Vec2 at, Seed seed) const {
  Placement point{nullptr, this, coordinates, when, box, world * Affine::translation(at), at};
  point.when.seed = seed;
  return point;
}

Lineage::Lineage(const Placement& placement, const Instant& when) { add(placement, when, 1); }

bool Lineage::is_visible() const {
  return std::ranges::all_of(
      from_canvas_, [](const Placement& each) { return each.node == nullptr || each.node->visible.at(each.when); });
}

void Lineage::add(const Placement& original, const Instant& when, std::size_t depth) {
  if (original.parent == nullptr) {
    // Each points to the one before it, so they must not move.
    from_canvas_.reserve(depth);
    from_canvas_.push_back(original);
    from_canvas_.back().when = {when.seconds, when.frame, when.fps, original.when.seed};
    return;
  }
  add(*original.parent, when, depth + 1);
  const Placement& parent = from_canvas_.back();
  from_canvas_.push_back(original.node != nullptr ? parent.place(*original.node)
                                                  : parent.place_point(original.shift, original.when.seed));
}

}  // namespace offstage::scene
