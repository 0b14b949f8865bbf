#pragma once

#include <memory>

#include "animation/animated.hpp"
#include "draw/paint.hpp"

namespace offstage::nodes {

class Gradient;

/// A colour or a gradient.
struct Paint {
  Animated<Color> color;
  std::shared_ptr<const Gradient> gradient;

  draw::Paint at(const Instant& when) const;
};

}  // namespace offstage::nodes

template <>
struct offstage::spec::Codec<offstage::nodes::Paint> {
  static void read(Reader& reader, const Value& value, const Range& range, nodes::Paint& result);
  static Form form(Schema& schema, const Range& range);
  static Value write(const nodes::Paint& paint) { return spec::write(paint.color); }
};
