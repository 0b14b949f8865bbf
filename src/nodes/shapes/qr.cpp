#include <algorithm>
#include <cmath>

#include "nodes/kinds.hpp"
#include "nodes/shapes/paint.hpp"
#include "nodes/shapes/qr_code.hpp"
#include "scene/evaluate/painter.hpp"

template <>
inline constexpr auto offstage::spec::names_of<offstage::nodes::QrLevel> = names("l", "m", "q", "h");

namespace offstage::nodes {
namespace {

struct QrNode final : scene::Content {
  std::string text;
  Animated<spec::Lengths> size;
  Paint fill{.color = Color{0, 0, 0, 1}};
  QrLevel level = QrLevel::m;

  std::optional<QrCode> code;
  bool is_scaled = false;

  static const spec::FieldTable<QrNode>& table() {
    static const spec::FieldTable<QrNode> table(
        "QR node", "A QR code that fills its box. To scan, it needs a light margin of four modules round the box.",
        {spec::field<&QrNode::text>("text", "What it holds").required(),
         spec::field<&QrNode::size>("size", "Width and height").required().at_least(0),
         spec::field<&QrNode::fill>("fill", "Paints the dark modules"),
         spec::field<&QrNode::level>("level", "How much of it may be hidden: 7, 15, 25 or 30%")});
    return table;
  }

  void finish(spec::Reader& reader, const spec::Value& value) override {
    is_scaled = value.find("scale") != nullptr;
    const spec::Value& written = value.place_of("text");
    if (text.empty()) {
      if (written.is_string()) reader.fail(written, R"(a QR code's text is empty; to leave the code out, use "if")");
      return;
    }
    try {
      code.emplace(text, level);
    } catch (const Error& error) {
      reader.fail(written, error);
    }
  }

  scene::Box box(const scene::Room& room) const override { return scene::Box::of_size(room.size(room.resolve(size))); }

  scene::Sizing sizing() const override { return {.keeps_width = true, .keeps_height = true}; }

  std::optional<std::string> audit(const scene::Room& room) const override {
    constexpr double min_module = 1.5;
    constexpr double max_stretch = 1.05;
    if (!code || is_scaled || !size.is_constant()) return std::nullopt;
    const Vec2 sides = box(room).size();
    const auto [shorter, longer] = std::minmax(sides.x, sides.y);
    if (longer > shorter * max_stretch)
      return fmt::format("the QR code is {:.6g} x {:.6g}, and may not scan unless it is square", sides.x, sides.y);
    const double needed = std::ceil(min_module * code->modules_a_side());
    if (shorter >= needed) return std::nullopt;
    return fmt::format("the QR code is too small to scan: its {} modules a side need {:.6g} px, and have {:.6g}",
                       code->modules_a_side(), needed, shorter);
  }

  void paint(scene::Painter& painter) const override {
    if (!code || painter.box().shape.rect.empty()) return;
    painter.draw(draw::Outline{std::make_shared<const Path>(code->outline(painter.box().size())), FillRule::nonzero,
                               fill.at(painter.placement())});
  }
};

}  // namespace

scene::NodeKind qr_kind() { return scene::NodeKind::of<QrNode>("qr"); }

}  // namespace offstage::nodes
