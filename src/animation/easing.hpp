#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "spec/codec.hpp"

namespace offstage::animation {

/// Turns a share of a time into a share of a way. It is exactly 0 at 0 and 1 at 1, and may overshoot between.
class Easing {
 public:
  /// A curve that eases in, and its integral from 0. `shape` holds its parameters.
  using Shape = std::array<double, 4>;
  struct Curve {
    double (*at)(double t, const Shape& shape);
    double (*area)(double t, const Shape& shape);
  };
  enum class Ends : std::uint8_t { in, out, in_out };

  /// Linear.
  Easing() = default;
  /// `out` is the curve turned about its middle, and `in_out` is half of each.
  Easing(const Curve& curve, Ends ends, const Shape& shape = {}) : curve_(&curve), ends_(ends), shape_(shape) {}

  /// Stays at 0 until the end.
  static Easing step();
  /// CSS's `cubic-bezier(x1, y1, x2, y2)`, with both x from 0 to 1.
  static Easing bezier(const Shape& controls);
  /// The engine's: `out` is t to the power of 1 / `rate`, which is not the mirror of `in`.
  static Easing of_rate(Ends ends, double rate);
  static std::span<const std::string_view> names();
  /// The one that has this place in names().
  static Easing named(std::size_t index);

  bool is_linear() const { return curve_ == nullptr; }
  /// Outside 0 to 1, a linear one carries on and the others hold.
  double at(double t) const;
  /// The integral from 0 to `t`, which is at most 1.
  double area(double t) const;

 private:
  const Curve* curve_ = nullptr;
  Ends ends_ = Ends::in;
  Shape shape_{};
};

}  // namespace offstage::animation

template <>
struct offstage::spec::Codec<offstage::animation::Easing> {
  static void read(Reader& reader, const Value& value, const Range& range, animation::Easing& result);
  static Form form(Schema& schema, const Range& range);
  /// Only a default is ever written.
  static Value write(const animation::Easing& easing) { return easing.is_linear() ? Value("linear") : Value(); }
};
