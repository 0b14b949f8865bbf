#pragma once

#include <optional>
#include <string>
#include <vector>

#include "animation/animated.hpp"
#include "geometry/rect.hpp"
#include "spec/field_table.hpp"

namespace offstage::scene {

class Painter;
struct Layout;
struct Placement;

/// A node's extent in its local space.
struct Box {
  RoundRect shape;
  /// It runs from (0, 0) to a size, and so anchors the node and frames its passes. If not, it is only a shape's bounds.
  bool sized = false;

  static Box of_size(Vec2 size, const CornerRadii& radii = {}) { return {{Rect::of({}, size), radii}, true}; }
  static Box of_bounds(const Rect& bounds) { return {{bounds, {}}, false}; }

  Vec2 size() const { return shape.rect.size(); }
};

/// What a node's box may depend on.
struct Room {
  Vec2 parent;  ///< The size of the parent's box.
  Instant when;
  std::optional<double> width;  ///< Imposed by a layout, like `height`.
  std::optional<double> height;
  double widest = HUGE_VAL;  ///< With no `width`, what can wrap does so here.
  bool is_capped = false;    ///< Its `max_size` has made it smaller.

  /// The node's own size, unless a layout imposes another.
  Vec2 size(Vec2 own) const { return {width.value_or(own.x), height.value_or(own.y)}; }
  Vec2 resolve(const Animated<spec::Lengths>& lengths) const { return spec::resolve(lengths.at(when), parent); }
};

/// How a node's sides come about, as a layout must know.
struct Sizing {
  bool hugs_width = false;  ///< It follows its content, which can wrap, so a crowded row may narrow it.
  bool hugs_height = false;
  bool keeps_width = false;  ///< It is not stretched, as when it is given and the height is not.
  bool keeps_height = false;
};

/// What a text shows. Places are in frame space.
struct TextReport {
  struct Line {
    std::string text;
    Rect bounds;
    double baseline = 0;  ///< The y of its middle.
  };

  std::string text;
  double font_size = 0;  ///< After shrinking, in local pixels.
  std::vector<Line> lines;
};

/// What makes a node a rect, a sprite or a path. Each type is a struct with a table, in src/nodes.
class Content {
 public:
  Content() = default;
  Content(const Content&) = delete;
  Content& operator=(const Content&) = delete;
  virtual ~Content() = default;

  /// Checks what no single field can.
  virtual void finish(spec::Reader& /*reader*/, const spec::Value& /*value*/) {}

  /// Its radii are in the order in which they lie on screen.
  virtual Box box(const Room& room) const = 0;
  virtual void paint(Painter& painter) const = 0;

  /// A warning about the node in the room that it gets.
  virtual std::optional<std::string> audit(const Room& /*room*/) const { return std::nullopt; }
  /// Round the text that it has from a variable, in frame space. It may be empty if all of that is inside `picture`.
  virtual Rect variable_text_bounds(const Placement& /*placement*/, const Rect& /*picture*/) const { return {}; }

  /// How it places its children, or null.
  virtual const Layout* layout() const { return nullptr; }
  virtual Sizing sizing() const { return {}; }
  /// From the top of its box to the baseline of its first line.
  virtual std::optional<double> baseline(const Room& /*room*/) const { return std::nullopt; }
  virtual std::optional<TextReport> report_text(const Placement& /*placement*/) const { return std::nullopt; }

  /// Whether it is a picture, which the engine anchors at its centre.
  virtual bool is_picture() const { return false; }
  /// Whether it is only its children, so that a blend must flatten them to mean anything.
  virtual bool is_group() const { return false; }
  /// Whether children of equal z are drawn from the top of the screen down.
  virtual bool sorts_by_y() const { return false; }
  /// False if its box is always empty.
  virtual bool has_box() const { return true; }
};

using NodeKind = spec::Kind<Content>;

}  // namespace offstage::scene
