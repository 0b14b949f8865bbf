#include "scene/layout/layout.hpp"

#include <algorithm>
#include <cmath>

#include "animation/written_track.hpp"

namespace offstage {

template <>
inline constexpr auto spec::names_of<scene::Layout::Direction> = names("row", "column");
template <>
inline constexpr auto spec::names_of<scene::Layout::Align> = names("start", "center", "end", "stretch", "baseline");
template <>
inline constexpr auto spec::names_of<scene::Layout::Justify> =
    names("start", "center", "end", "space_between", "space_around", "space_evenly");

std::array<double, 4> scene::Padding::at(const Instant& when) const {
  if (sides) return sides->at(when);
  const Vec2 pair = even.at(when);
  return {pair.x, pair.y, pair.x, pair.y};
}

const spec::FieldTable<scene::Layout>& scene::Layout::table() {
  using spec::field;
  static const spec::FieldTable<Layout> table(
      "Layout",
      "Places the children's untransformed boxes from the left or the top, as flexbox does. A child's `position` "
      "offsets it. Text wraps to the width that it gets. Without `size`, the node hugs its content.",
      {field<&Layout::direction>("direction", "The way in which the children follow each other"),
       field<&Layout::gap>("gap", "Between children, and between lines"),
       field<&Layout::padding>("padding", "Inside the box").at_least(0),
       field<&Layout::align>(
           "align", "Across the direction. `stretch` resizes the children that have a box. `baseline` is for rows"),
       field<&Layout::justify>("justify", "Along the direction"),
       field<&Layout::wrap>("wrap", "Starts a new line when a child does not fit"),
       field<&Layout::reverse>("reverse", "Starts from the right, or from the bottom")});
  return table;
}

std::pair<Vec2, Vec2> scene::LayoutItem::limits_in(const Room& room) const {
  const Vec2 min = min_size ? room.resolve(min_size->lengths) : Vec2{};
  const auto max = [&](std::size_t side, double whole) {
    if (!max_size || max_size->is_auto.at(side)) return HUGE_VAL;
    const spec::Length length = max_size->lengths.at(room.when).at(side);
    // A share of a parent that is still finding its size limits nothing.
    return length.share != 0 && whole == 0 ? HUGE_VAL : length.of(whole);
  };
  return {min, {std::max(min.x, max(0, room.parent.x)), std::max(min.y, max(1, room.parent.y))}};
}

const spec::FieldTable<scene::LayoutItem>& scene::LayoutItem::table() {
  using spec::field;
  static const spec::FieldTable<LayoutItem> table(
      "Layout item", "",
      {field<&LayoutItem::grow>("grow", "Its share of what the parent's `layout` leaves over").at_least(0),
       field<&LayoutItem::margin>("margin", "Room round it in the parent's `layout`"),
       field<&LayoutItem::align>("align_self", "Replaces the `align` of the parent's `layout`"),
       field<&LayoutItem::min_size>("min_size", "Its box is no smaller. `\"auto\"` leaves a side free").at_least(0),
       field<&LayoutItem::max_size>("max_size", "Its box is no larger. `\"auto\"` leaves a side free").at_least(0)});
  return table;
}

void spec::Codec<scene::Padding>::read(Reader& reader, const Value& value, const Range& range, scene::Padding& result) {
  if (animation::first_value_of(value).items().size() > 2) {
    spec::read(reader, value, result.sides, range);
  } else {
    spec::read(reader, value, result.even, range);
  }
}

spec::Form spec::Codec<scene::Padding>::form(Schema& schema, const Range& range) {
  const Form sides{Codec<Animated<std::array<double, 4>>>::form(schema, range).schema, "`[left, top, right, bottom]`"};
  return either(Codec<Animated<Pair>>::form(schema, range), sides);
}

}  // namespace offstage
