#include "nodes/kinds.hpp"
#include "nodes/shapes/style.hpp"

namespace offstage::nodes {
namespace {

struct EllipseNode final : scene::Content {
  scene::AutoSize size;
  Style style;

  static const spec::FieldTable<EllipseNode>& table() {
    static const spec::FieldTable<EllipseNode> table(
        "Ellipse node", "An ellipse that fills its box.",
        {spec::field<&EllipseNode::size>("size", "Width and height").required().at_least(0),
         spec::fields_of<&EllipseNode::style>()});
    return table;
  }

  void finish(spec::Reader& reader, const spec::Value& value) override { style.finish(reader, value); }

  scene::Sizing sizing() const override { return size.sizing(false); }
  std::optional<std::string> audit(const scene::Room& room) const override { return size.audit_empty(room); }

  scene::Box box(const scene::Room& room) const override {
    scene::Box box = scene::Box::of_size(room.size(room.resolve(size.lengths)));
    box.shape.radii = box.size() / 2;
    return box;
  }

  void paint(scene::Painter& painter) const override { style.paint(painter, painter.box().shape); }
};

}  // namespace

scene::NodeKind ellipse_kind() { return scene::NodeKind::of<EllipseNode>("ellipse"); }

}  // namespace offstage::nodes
