#pragma once

#include <optional>

#include "animation/animated.hpp"
#include "geometry/rect.hpp"

namespace offstage::nodes {

/// Local pixels, or a share of the way across a box. Animation can make it some of each.
struct BoxCoordinate {
  spec::Length length;
  double from_edge = 0;  ///< 1 for a share. A circle's box does not start at 0, so "0%" and 0 are two places.

  double between(double low, double high) const { return from_edge * low + length.of(high - low); }
};

/// A point of a node's local space, which may be given by shares of its box.
struct BoxPoint {
  Animated<Vec2> pixels;
  std::optional<std::array<Animated<BoxCoordinate>, 2>> with_shares;

  Vec2 at(const Instant& when, const Rect& box) const;
  bool is_constant() const;
};

}  // namespace offstage::nodes

template <>
struct offstage::spec::Codec<offstage::nodes::BoxPoint> {
  static void read(Reader& reader, const Value& value, const Range& range, nodes::BoxPoint& result);
  static Form form(Schema& schema, const Range& range);
};

template <>
struct offstage::animation::Packing<offstage::nodes::BoxCoordinate> {
  static constexpr std::size_t width = 3;
  static Components pack(const nodes::BoxCoordinate& value) {
    return {{value.length.pixels, value.length.share, value.from_edge}};
  }
  static nodes::BoxCoordinate unpack(const double* numbers, const spec::Range& range) {
    return {Packing<spec::Length>::unpack(numbers, range), numbers[2]};
  }
};
