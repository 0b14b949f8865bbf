#pragma once

#include <variant>
#include <vector>

#include "animation/animated.hpp"
#include "passes/glsl/declarations.hpp"

namespace offstage::passes {

/// What a scene gives a uniform: a track for each of its numbers.
class UniformValue {
 public:
  using Number = std::variant<Animated<double>, Animated<int>, Animated<bool>>;

  /// A value that does not suit the declaration fails.
  UniformValue(spec::Reader& reader, const spec::Value& value, const glsl::Uniform& declared);

  std::vector<double> at(const Instant& when) const;

 private:
  std::vector<Number> numbers_;
};

}  // namespace offstage::passes
