#include "nodes/style.hpp"

#include <algorithm>

namespace offstage::nodes {

const spec::FieldTable<Stroke>& Stroke::table() {
  using spec::field;
  static const spec::FieldTable<Stroke> table(
      "Stroke", "A line centred on the outline, as in SVG.",
      {field<&Stroke::color>("color", "What it is painted with").required(),
       field<&Stroke::width>("width", "In local pixels, or a share of the parent's width").at_least(0),
       field<&Stroke::cap>("cap", "The shape of its ends"),
       field<&Stroke::join>("join", "The shape of its corners. A mitre longer than 4 widths is bevelled"),
       field<&Stroke::dash>("dash", "Lengths on and off in turn").at_least(0)});
  return table;
}

void Stroke::finish(spec::Reader& reader, const spec::Value& value) const {
  const auto is_zero = [](const spec::Value& length) { return length.is_number() && length.number() == 0; };
  const spec::Value& written = value.place_of("dash");
  if (!written.items().empty() && std::ranges::all_of(written.items(), is_zero)) {
    reader.fail(written, "the lengths of a dash cannot all be 0");
  }
}

void Stroke::paint(scene::Painter& painter, std::shared_ptr<const Path> path, const Affine& to_local) const {
  Pen pen{width.at(painter.when()).of(painter.room().parent.x), cap, join};
  if (pen.width <= 0) return;
  for (const Animated<double>& length : dash) pen.dash.push_back(length.at(painter.when()));
  if (std::ranges::all_of(pen.dash, [](double length) { return length == 0; })) pen.dash.clear();
  painter.draw(draw::Outline{std::move(path), std::move(pen), color.at(painter.when())}, to_local);
}

const spec::FieldTable<Style>& Style::table() {
  static const spec::FieldTable<Style> table(
      "Style", "",
      {spec::field<&Style::fill>("fill", "Paints the inside"),
       spec::field<&Style::stroke>("stroke", "Paints the outline, over the fill")});
  return table;
}

void Style::finish(spec::Reader& reader, const spec::Value& value) const {
  if (!fill && !stroke) reader.fail(value, R"(a shape needs a "fill" or a "stroke")");
}

void Style::paint(scene::Painter& painter, const RoundRect& shape) const {
  if (fill && !shape.rect.empty()) painter.draw(draw::Box{shape, fill->at(painter.when())});
  if (stroke) stroke->paint(painter, std::make_shared<const Path>(Path::of(shape)));
}

void Style::paint(scene::Painter& painter, const std::shared_ptr<const Path>& path, FillRule rule) const {
  if (fill) painter.draw(draw::Outline{path, rule, fill->at(painter.when())});
  if (stroke) stroke->paint(painter, path);
}

}  // namespace offstage::nodes
