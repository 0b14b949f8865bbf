#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "animation/track.hpp"
#include "spec/codec.hpp"

namespace offstage::animation {

/// Turns a T into Components and back. An easing may overshoot, so unpacking holds the value to its range.
/// A list also names its `Element`, each of which may be animated alone.
template <class T>
struct Packing;

template <>
struct Packing<double> {
  static constexpr std::size_t width = 1;
  static Components pack(double value) { return {{value}}; }
  static double unpack(const double* numbers, const spec::Range& range) {
    return std::clamp(*numbers, range.min + (range.excludes_min ? time_tolerance : 0), range.max);
  }
};

template <>
struct Packing<int> {
  static constexpr std::size_t width = 1;
  static Components pack(int value) { return {{static_cast<double>(value)}}; }
  static int unpack(const double* numbers, const spec::Range& range) {
    constexpr double largest = 1 << 30;
    return static_cast<int>(std::lround(std::clamp(Packing<double>::unpack(numbers, range), -largest, largest)));
  }
};

template <>
struct Packing<bool> {
  static constexpr std::size_t width = 1;
  static constexpr bool jumps = true;
  static Components pack(bool value) { return {{value ? 1.0 : 0.0}}; }
  static bool unpack(const double* numbers, const spec::Range& /*range*/) { return *numbers >= 0.5; }
};

template <>
struct Packing<spec::Length> {
  static constexpr std::size_t width = 2;
  static Components pack(spec::Length value) { return {{value.pixels, value.share}}; }
  static spec::Length unpack(const double* numbers, const spec::Range& range) {
    return {Packing<double>::unpack(numbers, range), Packing<double>::unpack(numbers + 1, range)};
  }
};

template <spec::OneOf<Vec2, spec::Pair> Vector>
struct Packing<Vector> {
  using Element = double;
  static constexpr std::size_t width = 2;
  static Components pack(Vec2 value) { return {{value.x, value.y}}; }
  static Vector unpack(const double* numbers, const spec::Range& range) {
    return {Vec2{Packing<double>::unpack(numbers, range), Packing<double>::unpack(numbers + 1, range)}};
  }
};

template <>
struct Packing<Color> {
  using Element = double;
  static constexpr std::size_t width = 4;
  static constexpr spec::Range element_range{.min = 0, .max = 1, .max_is_limit = false};
  static Components pack(const Color& value) { return {{value.red, value.green, value.blue, value.alpha}}; }
  static Color unpack(const double* numbers, const spec::Range& /*range*/) {
    const auto channel = [&](std::size_t i) { return Packing<double>::unpack(numbers + i, element_range); };
    return {channel(0), channel(1), channel(2), channel(3)};
  }
};

template <class T, std::size_t count>
struct Packing<std::array<T, count>> {
  using Element = T;
  static constexpr std::size_t step = Packing<T>::width;
  static constexpr std::size_t width = count * step;
  static constexpr bool jumps = std::same_as<T, bool>;
  static_assert(width <= Components{}.size());

  static Components pack(const std::array<T, count>& values) {
    Components numbers{};
    for (std::size_t i = 0; i < count; ++i) std::copy_n(Packing<T>::pack(values[i]).begin(), step, &numbers[i * step]);
    return numbers;
  }
  static std::array<T, count> unpack(const double* numbers, const spec::Range& range) {
    std::array<T, count> values{};
    for (std::size_t i = 0; i < count; ++i) values[i] = Packing<T>::unpack(numbers + i * step, range);
    return values;
  }
};

}  // namespace offstage::animation
