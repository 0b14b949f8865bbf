#include "nodes/shapes/style.hpp"

#include <algorithm>

namespace offstage::nodes {

const spec::FieldTable<Stroke>& Stroke::table() {
  using spec::field;
  static const spec::FieldTable<Stroke> table(
      "Stroke", "A line centred on the outline, as in SVG.",
      {field<&Stroke::color>("color", "What it is painted with").required(),
       field<&Stroke::width>("width", "In local pixels, or a share of the parent's width").at_least(0),
       field<&Stroke::cap>("cap", "The shape of its ends"), field<&Stroke::join>("join", "The shape of its corners"),
       field<&Stroke::miter_limit>("miter_limit", "A mitre longer than this many widths is bevelled").at_least(1),
       field<&Stroke::dash>("dash", "Lengths on and off in turn").at_least(0),
       field<&Stroke::dash_offset>("dash_offset", "How far into `dash` the line starts"),
       field<&Stroke::trim>("trim",
                            "`[from, to]`: the part that is drawn, as shares of the length. A box starts at local (0, "
                            "0) and runs along x; a circle or an ellipse starts at its right")
           .between(0, 1)});
  return table;
}

void Stroke::finish(spec::Reader& reader, const spec::Value& value) const {
  const auto is_zero = [](const spec::Value& length) { return length.is_number() && length.number() == 0; };
  const spec::Value& written = value.place_of("dash");
  if (!written.items().empty() && std::ranges::all_of(written.items(), is_zero)) {
    reader.fail(written, "the lengths of a dash cannot all be 0");
  }
  if (const spec::Value* offset = value.find("dash_offset"); offset != nullptr && value.find("dash") == nullptr) {
    reader.warn(*offset, R"(without a "dash", the line is solid and "dash_offset" does nothing)");
  }
  if (const auto [from, to] = trim.initial(); trim.is_constant() && from > to) {
    reader.fail(value.place_of("trim"), "a trim is [from, to], and {} comes after {}", from, to);
  }
}

std::optional<Pen> Stroke::pen_of(const scene::Painter& painter) const {
  const Instant& when = painter.when();
  const auto [from, to] = trim.at(when);
  Pen pen{.width = width.at(when).of(painter.room().parent.x),
          .cap = cap,
          .join = join,
          .dash_offset = dash_offset.at(when),
          .miter_limit = miter_limit.at(when),
          .trim_from = from,
          .trim_to = to};
  if (pen.width <= 0 || from >= to) return std::nullopt;
  for (const Animated<double>& length : dash) pen.dash.push_back(length.at(when));
  if (std::ranges::all_of(pen.dash, [](double length) { return length == 0; })) pen.dash.clear();
  return pen;
}

void Stroke::paint(scene::Painter& painter, std::shared_ptr<const Path> path) const {
  if (std::optional<Pen> pen = pen_of(painter))
    painter.draw(draw::Outline{std::move(path), *std::move(pen), color.at(painter.placement())});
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
  if (fill && !shape.rect.empty()) painter.draw(draw::Box{shape, fill->at(painter.placement())});
  if (stroke) stroke->paint(painter, std::make_shared<const Path>(Path::of(shape)));
}

void Style::paint(scene::Painter& painter, const std::shared_ptr<const Path>& path, FillRule rule) const {
  if (fill) painter.draw(draw::Outline{path, rule, fill->at(painter.placement())});
  if (stroke) stroke->paint(painter, path);
}

}  // namespace offstage::nodes

namespace offstage {

using StrokeCodec = spec::Codec<std::shared_ptr<const nodes::Stroke>>;

void StrokeCodec::read(Reader& reader, const Value& value, const Range& /*range*/,
                       std::shared_ptr<const nodes::Stroke>& result) {
  auto stroke = std::make_shared<nodes::Stroke>();
  spec::read(reader, value, *stroke);
  result = std::move(stroke);
}

spec::Form StrokeCodec::form(Schema& schema, const Range& /*range*/) { return nodes::Stroke::table().form(schema); }

}  // namespace offstage
