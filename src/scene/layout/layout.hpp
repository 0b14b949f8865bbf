#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "animation/animated.hpp"
#include "spec/field_table.hpp"

namespace offstage::scene {

/// One number, `[x, y]`, or `[left, top, right, bottom]`.
struct Padding {
  Animated<spec::Pair> even;
  std::optional<Animated<std::array<double, 4>>> sides;

  std::array<double, 4> at(const Instant& when) const;
};

/// How a group or a rect places its children.
struct Layout {
  enum class Direction : std::uint8_t { row, column };
  enum class Align : std::uint8_t { start, center, end, stretch };
  enum class Justify : std::uint8_t { start, center, end, space_between };

  Direction direction = Direction::row;
  Animated<double> gap;
  Padding padding;
  Align align = Align::start;
  Justify justify = Justify::start;
  Animated<bool> wrap = false;

  static const spec::FieldTable<Layout>& table();
};

}  // namespace offstage::scene

template <>
struct offstage::spec::Codec<offstage::scene::Padding> {
  static void read(Reader& reader, const Value& value, const Range& range, scene::Padding& result);
  static Form form(Schema& schema, const Range& range);
  static Value write(const scene::Padding& padding) { return spec::write(padding.even); }
};
