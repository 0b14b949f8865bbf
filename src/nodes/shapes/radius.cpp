#include "nodes/shapes/radius.hpp"

#include <algorithm>

#include "animation/written_track.hpp"

namespace offstage {

CornerRadii nodes::Radius::at(const Instant& when, Vec2 size) const {
  const double shorter = std::min(size.x, size.y);
  if (!each) {
    const double radius = std::min(all.at(when).of(shorter), shorter / 2);
    return {radius, radius};
  }
  std::array<double, 4> radii{};
  std::ranges::transform(*each, radii.begin(), [&](const auto& corner) { return corner.at(when).of(shorter); });
  double fit = 1;
  for (std::size_t i = 0; i < radii.size(); ++i) {
    const double side = i % 2 == 0 ? size.x : size.y;
    if (const double both = radii[i] + radii[(i + 1) % radii.size()]; both > side) fit = std::min(fit, side / both);
  }
  CornerRadii fitted;
  std::ranges::transform(radii, fitted.each.begin(), [&](double radius) { return Vec2{radius, radius} * fit; });
  return fitted;
}

void spec::Codec<nodes::Radius>::read(Reader& reader, const Value& value, const Range& range, nodes::Radius& result) {
  const Value& first = animation::first_value_of(value);
  if (!first.is_array()) return spec::read(reader, value, result.all, range);
  auto corners = std::make_shared<nodes::Radius::Corners>();
  if (first.items().size() != corners->size()) {
    return reader.fail_expecting(first, "one radius, or [top_left, top_right, bottom_right, bottom_left]");
  }
  spec::read(reader, value, *corners, range);
  result.each = std::move(corners);
}

spec::Form spec::Codec<nodes::Radius>::form(Schema& schema, const Range& range) {
  const Form corners{Codec<nodes::Radius::Corners>::form(schema, range).schema,
                     "`[top_left, top_right, bottom_right, bottom_left]`"};
  return either(Codec<Animated<Length>>::form(schema, range), corners);
}

}  // namespace offstage
