#pragma once

#include "animation/animated.hpp"
#include "draw/source.hpp"
#include "spec/field_table.hpp"

namespace offstage::scene {

/// The keys that move a lookup, for sprites, meshes and the `uv` pass.
struct Uv {
  Animated<Vec2> offset;
  Animated<Vec2> speed;
  Animated<spec::Pair> scale = spec::Pair{{1, 1}};
  Animated<double> rotation;
  draw::Wrap wrap = draw::Wrap::repeat;

  /// `box` is the size over which uv runs from 0 to 1, so that turning does not shear.
  draw::UvMap at(const Instant& when, Vec2 box) const;

  static const spec::FieldTable<Uv>& table();
};

}  // namespace offstage::scene

template <>
inline constexpr auto offstage::spec::names_of<offstage::draw::Wrap> =
    names("repeat", "mirror", "clamp", "transparent");

template <>
inline constexpr auto offstage::spec::names_of<offstage::draw::Filter> = names("linear", "nearest");
