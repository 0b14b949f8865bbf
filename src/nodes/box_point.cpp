#include "nodes/box_point.hpp"

#include <algorithm>

namespace offstage {

template <>
struct spec::Codec<nodes::BoxCoordinate> {
  static void read(Reader& reader, const Value& value, const Range& range, nodes::BoxCoordinate& result) {
    spec::read(reader, value, result.length, range);
    result.from_edge = value.is_string() ? 1 : 0;
  }
};

namespace nodes {
namespace {

bool holds_a_share(const spec::Value& value) {
  const auto in_member = [](const spec::Member& member) { return member.key != "ease" && holds_a_share(member.value); };
  return value.is_string() || std::ranges::any_of(value.items(), holds_a_share) ||
         std::ranges::any_of(value.members(), in_member);
}

}  // namespace

Vec2 BoxPoint::at(const Instant& when, const Rect& box) const {
  if (!with_shares) return pixels.at(when);
  const auto& [x, y] = *with_shares;
  return {x.at(when).between(box.left, box.right), y.at(when).between(box.top, box.bottom)};
}

bool BoxPoint::is_constant() const {
  return with_shares ? std::ranges::all_of(*with_shares, &Animated<BoxCoordinate>::is_constant) : pixels.is_constant();
}

}  // namespace nodes

void spec::Codec<nodes::BoxPoint>::read(Reader& reader, const Value& value, const Range& range,
                                        nodes::BoxPoint& result) {
  if (nodes::holds_a_share(value)) {
    spec::read(reader, value, result.with_shares, range);
  } else {
    spec::read(reader, value, result.pixels, range);
  }
}

spec::Form spec::Codec<nodes::BoxPoint>::form(Schema& schema, const Range& range) {
  return {Codec<Animated<Lengths>>::form(schema, range).schema, "`[x, y]`"};
}

}  // namespace offstage
