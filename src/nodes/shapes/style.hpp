#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "geometry/path.hpp"
#include "nodes/shapes/paint.hpp"
#include "scene/evaluate/painter.hpp"

namespace offstage::nodes {

struct Stroke {
  Paint color;
  Animated<spec::Length> width = spec::Length{1};
  LineCap cap = LineCap::butt;
  LineJoin join = LineJoin::miter;
  std::vector<Animated<double>> dash;
  Animated<double> dash_offset;
  Animated<double> miter_limit = Pen{}.miter_limit;
  Animated<std::array<double, 2>> trim = std::array{0.0, 1.0};

  void finish(spec::Reader& reader, const spec::Value& value) const;
  /// Nothing if it draws nothing.
  std::optional<Pen> pen_of(const scene::Painter& painter) const;
  void paint(scene::Painter& painter, std::shared_ptr<const Path> path) const;

  static const spec::FieldTable<Stroke>& table();
};

/// The `fill` and `stroke` of a shape.
struct Style {
  std::optional<Paint> fill;
  std::shared_ptr<const Stroke> stroke;

  /// Fails a shape that would draw nothing.
  void finish(spec::Reader& reader, const spec::Value& value) const;
  void paint(scene::Painter& painter, const RoundRect& shape) const;
  void paint(scene::Painter& painter, const std::shared_ptr<const Path>& path, FillRule rule = FillRule::nonzero) const;

  static const spec::FieldTable<Style>& table();
};

}  // namespace offstage::nodes

/// A stroke is large, and most nodes have none.
template <>
struct offstage::spec::Codec<std::shared_ptr<const offstage::nodes::Stroke>> {
  static void read(Reader& reader, const Value& value, const Range& range,
                   std::shared_ptr<const nodes::Stroke>& result);
  static Form form(Schema& schema, const Range& range);
};

template <>
inline constexpr auto offstage::spec::names_of<offstage::FillRule> = names("nonzero", "evenodd");
template <>
inline constexpr auto offstage::spec::names_of<offstage::LineCap> = names("butt", "round", "square");
template <>
inline constexpr auto offstage::spec::names_of<offstage::LineJoin> = names("miter", "round", "bevel");
