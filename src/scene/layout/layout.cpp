#include "scene/layout/layout.hpp"

#include "animation/written_track.hpp"

namespace offstage {

template <>
inline constexpr auto spec::names_of<scene::Layout::Direction> = names("row", "column");
template <>
inline constexpr auto spec::names_of<scene::Layout::Align> = names("start", "center", "end", "stretch");
template <>
inline constexpr auto spec::names_of<scene::Layout::Justify> = names("start", "center", "end", "space_between");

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
       field<&Layout::align>("align", "Across the direction. `stretch` resizes the children that have a box"),
       field<&Layout::justify>("justify", "Along the direction"),
       field<&Layout::wrap>("wrap", "Starts a new line when a child does not fit")});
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
