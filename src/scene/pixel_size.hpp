#pragma once

#include "geometry/rect.hpp"
#include "spec/codec.hpp"

/// The size of something that is drawn into.
template <>
struct offstage::spec::Codec<offstage::PixelSize> {
  static constexpr Range side_range{.min = 1, .max = limits::side};

  static void read(Reader& reader, const Value& value, const Range& /*range*/, PixelSize& result) {
    if (value.items().size() != 2) return reader.fail_expecting(value, "[width, height]");
    std::array sides{0, 0};
    spec::read(reader, value, sides, side_range);
    result = {sides[0], sides[1]};
  }
  static Form form(Schema& schema, const Range& /*range*/) {
    return {Codec<std::array<int, 2>>::form(schema, side_range).schema, "`[width, height]`"};
  }
};
