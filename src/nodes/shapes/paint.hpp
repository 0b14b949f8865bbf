#pragma once

#include <memory>

#include "animation/animated.hpp"
#include "draw/paint.hpp"
#include "scene/placement.hpp"

namespace offstage::nodes {

class WrittenGradient;

/// A colour or a gradient.
struct Paint {
  Animated<Color> color;
  std::shared_ptr<const WrittenGradient> gradient;

  /// In the local space of the node that is placed.
  draw::Paint at(const scene::Placement& placement) const;
};

}  // namespace offstage::nodes

template <>
struct offstage::spec::Codec<offstage::nodes::Paint> {
  static void read(Reader& reader, const Value& value, const Range& range, nodes::Paint& result);
  static Form form(Schema& schema, const Range& range);
  static Value write(const nodes::Paint& paint) { return spec::write(paint.color); }
};
