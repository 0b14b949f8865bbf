#include "scene/placement.hpp"

#include <algorithm>

namespace offstage::scene {
namespace {

Affine skewing(Vec2 degrees) {
  // An animated skew may pass through a quarter turn, where the slope has no end.
  constexpr double steepest = 1e9;
  const auto slope = [&](Vec2 along) { return std::clamp(along.y / along.x, -steepest, steepest); };
  return {{1, slope(direction(degrees.y))}, {slope(direction(degrees.x)), 1}, {}};
}

}  // namespace

Placement Placement::of_canvas(PixelSize size, Coordinates coordinates, const Affine& to_frame, const Instant& when) {
  const Box box = Box::of_size(size.vec());
  return {
      .coordinates = coordinates, .when = when, .box = box, .world = to_frame * upright(coordinates, box.shape.rect)};
}

const LayoutSlot* Placement::slot_of(const Node& child) const {
  if (!slots || &child == node->mask.get() || child.absolute.at(when)) return nullptr;
  return &(*slots)[static_cast<std::size_t>(&child - node->children.data())];
}

Placement Placement::place(const Node& child) const {
  const LayoutSlot* slot = slot_of(child);
  Placement placed{.node = &child,
                   .parent = this,
                   .coordinates = coordinates,
                   .when = when,
                   .room = slot != nullptr ? slot->room : Room{box.size(), when}};
  if (child.content->layout() == nullptr) {
    if (child.item.get() != nullptr) placed.room = Flex().limit(child, placed.room);
    placed.box = child.content->box(placed.room);
  } else {
    placed.flex = flex ? flex : std::make_shared<Flex>();
    placed.room = placed.flex->limit(child, placed.room);
    placed.box = placed.flex->measure_freely(child, placed.room);
    placed.slots =
        std::make_shared<const std::vector<LayoutSlot>>(placed.flex->arrange(child, placed.box.size(), when));
  }
  if (coordinates != Coordinates::image) placed.box.shape = upright_shape(coordinates, placed.box.shape);

  const Vec2 pivot = placed.box.sized ? child.anchor.at(when) * placed.box.size() : Vec2{};
  Affine local =
      Affine::rotation(child.rotation.at(when) * downwards(coordinates)) * Affine::scaling(child.scale.at(when));
  if (const Vec2 skew = child.skew.at(when); skew != Vec2{}) local = local * skewing(skew);
  local.origin = placed.room.resolve(child.position);
  if (slot != nullptr) {
    const Rect given = upright(coordinates, box.shape.rect).bounds(Rect::of(slot->corner, placed.box.size()));
    local.origin = local.origin + given.origin() - placed.box.shape.rect.origin() + pivot;
  }
  local.origin = local.point(-pivot);
  placed.world = world * local;
  return placed;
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
