#pragma once

#include <span>

#include "draw/display_list.hpp"

namespace offstage::nodes {

/// A place that a stream passes through, in frame space.
struct Joint {
  Vec2 position;
  double width = 0;
  Color color;
  double reach = HUGE_VAL;  ///< It parts from the joint before it at this distance.
};

/// A smooth, antialiased stream with round ends. Where it lies over itself, only the later part shows.
draw::Layer stream_through(std::span<const Joint> joints);

/// Mixed premultiplied, so that a transparent colour lends no hue.
Color mix_colors(const Color& a, const Color& b, double share);

}  // namespace offstage::nodes
