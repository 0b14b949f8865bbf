#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <utility>

#include "animation/animated.hpp"
#include "scene/layout/auto_size.hpp"
#include "spec/field_table.hpp"

namespace offstage::scene {

/// One number, `[x, y]`, or `[left, top, right, bottom]`.
struct Padding {
  Animated<spec::Pair> even;
  std::optional<Animated<std::array<double, 4>>> sides;

  std::array<double, 4> at(const Instant& when) const;
};

/// How a group, a rect or a sprite places its children.
struct Layout {
  enum class Direction : std::uint8_t { row, column };
  enum class Align : std::uint8_t { start, center, end, stretch, baseline };
  enum class Justify : std::uint8_t { start, center, end, space_between, space_around, space_evenly };

  Direction direction = Direction::row;
  Animated<double> gap;
  Padding padding;
  Align align = Align::start;
  Justify justify = Justify::start;
  Animated<bool> wrap = false;
  Animated<bool> reverse = false;

  static const spec::FieldTable<Layout>& table();
};

/// What a node asks of the layout that places it. Its limits hold with no layout too.
struct LayoutItem {
  Animated<double> grow;
  Padding margin;
  std::optional<Layout::Align> align;
  std::optional<AutoSize> min_size;
  std::optional<AutoSize> max_size;

  bool has_limits() const { return min_size || max_size; }
  /// Its min and its max size. Where they cross, the min wins.
  std::pair<Vec2, Vec2> limits_in(const Room& room) const;

  static const spec::FieldTable<LayoutItem>& table();
};

}  // namespace offstage::scene

template <>
struct offstage::spec::Codec<offstage::scene::Padding> {
  static void read(Reader& reader, const Value& value, const Range& range, scene::Padding& result);
  static Form form(Schema& schema, const Range& range);
  static Value write(const scene::Padding& padding) { return spec::write(padding.even); }
};
