#include "nodes/kinds.hpp"
#include "nodes/shapes/style.hpp"

namespace offstage::nodes {
namespace {

struct CircleNode final : scene::Content {
  Animated<double> radius;
  Style style;

  static const spec::FieldTable<CircleNode>& table() {
    static const spec::FieldTable<CircleNode> table(
        "Circle node", "A circle about local (0, 0).",
        {spec::field<&CircleNode::radius>("radius", "In local pixels").required().at_least(0),
         spec::fields_of<&CircleNode::style>()});
    return table;
  }

  void finish(spec::Reader& reader, const spec::Value& value) override { style.finish(reader, value); }

  scene::Box box(const scene::Room& room) const override {
    const Vec2 radii = Vec2{1, 1} * radius.at(room.when);
    return {.shape = {Rect{}.grown(radii), radii}};
  }

  void paint(scene::Painter& painter) const override { style.paint(painter, painter.box().shape); }
};

}  // namespace

scene::NodeKind circle_kind() { return scene::NodeKind::of<CircleNode>("circle"); }

}  // namespace offstage::nodes
