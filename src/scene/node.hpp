#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "draw/display_list.hpp"
#include "scene/blend.hpp"
#include "scene/content.hpp"
#include "scene/layout/layout.hpp"
#include "scene/pass.hpp"
#include "scene/rare.hpp"

namespace offstage::scene {

class Action;

/// What every node has, whatever its type. A `use` has been replaced by its definition.
struct Node {
  std::string_view type;
  std::string id;  ///< Whole, as in "card/title", or empty.
  draw::NodeIndex index = draw::NodeIndex::none;
  spec::Offset offset = 0;  ///< Where it is written.
  std::shared_ptr<const Content> content;

  Animated<spec::Lengths> position;
  Animated<Vec2> anchor;
  Animated<double> rotation;
  Animated<spec::Pair> scale = spec::Pair{{1, 1}};
  Animated<Vec2> skew;
  Rare<LayoutItem> item;
  Animated<bool> absolute = false;

  std::vector<Node> children;
  Animated<double> z;
  Animated<bool> visible = true;

  Animated<double> opacity = 1;
  Animated<Color> tint = Color::white();
  Animated<bool> cascade = true;
  draw::Blend blend;
  Animated<bool> isolate = false;
  Animated<bool> clip = false;
  std::shared_ptr<const Node> mask;
  Passes passes;
  Passes backdrop;
  std::vector<std::shared_ptr<const Action>> actions;  ///< finish() turns them into tracks on the members above.

  /// Runs once all its keys are read. `layers` are its object, or its `use` and the definitions that this leads to.
  void finish(spec::Reader& reader, std::span<const spec::Value* const> layers, Coordinates coordinates);

  static const spec::FieldTable<Node>& table();
};

}  // namespace offstage::scene

template <>
struct offstage::spec::Codec<offstage::scene::Node> {
  static void read(Reader& reader, const Value& value, const Range& range, scene::Node& result);
  static Form form(Schema& schema, const Range& range);
};

template <>
struct offstage::spec::Codec<std::shared_ptr<const offstage::scene::Node>> : Codec<scene::Node> {
  static void read(Reader& reader, const Value& value, const Range& range, std::shared_ptr<const scene::Node>& result);
};
