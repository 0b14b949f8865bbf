#pragma once

#include <memory>

#include "animation/animated.hpp"
#include "geometry/rect.hpp"

namespace offstage::nodes {

/// The `radius` of a box: one length for all its corners, or one for each. A share is of the shorter side.
struct Radius {
  using Corners = std::array<Animated<spec::Length>, 4>;

  static constexpr std::string_view help =
      "Rounds the corners, as they lie on screen. A share is of the shorter side. Radii that do not fit shrink "
      "together";

  Animated<spec::Length> all;
  std::shared_ptr<const Corners> each;

  /// Clockwise from the top-left on screen, and made to fit a box of `size`.
  CornerRadii at(const Instant& when, Vec2 size) const;
};

}  // namespace offstage::nodes

template <>
struct offstage::spec::Codec<offstage::nodes::Radius> {
  static void read(Reader& reader, const Value& value, const Range& range, nodes::Radius& result);
  static Form form(Schema& schema, const Range& range);
  static Value write(const nodes::Radius& radius) { return spec::write(radius.all); }
};
