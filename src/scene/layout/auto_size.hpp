#pragma once

#include <array>
#include <optional>
#include <string>

#include "animation/animated.hpp"
#include "scene/content.hpp"

namespace offstage::scene {

/// A `size` whose sides may be "auto". Such a side has the length 0.
struct AutoSize {
  Animated<spec::Lengths> lengths;
  std::array<bool, 2> is_auto{};

  /// `has_content`: there is something for such a side to hug.
  Sizing sizing(bool has_content) const {
    const auto [x, y] = is_auto;
    return {x && has_content, y && has_content, y && !x, x && !y};
  }
  /// A warning for a node with nothing to hug, if such a side is left at 0.
  std::optional<std::string> audit_empty(const Room& room) const;
};

/// Of a node with an optional `size`, which hugs its children if it has a layout.
inline Sizing sizing_of(const std::optional<AutoSize>& size, bool has_layout) {
  return size ? size->sizing(has_layout) : Sizing{has_layout, has_layout};
}

}  // namespace offstage::scene

template <>
struct offstage::spec::Codec<offstage::scene::AutoSize> {
  static void read(Reader& reader, const Value& value, const Range& range, scene::AutoSize& result);
  static Form form(Schema& schema, const Range& range);
};
