#include "nodes/kinds.hpp"
#include "nodes/style.hpp"

namespace offstage::nodes {
namespace {

struct RectNode final : scene::Content {
  Animated<spec::Lengths> size;
  Animated<double> radius;
  Style style;

  static const spec::Table<RectNode>& table() {
    static const spec::Table<RectNode> table(
        "Rect node", "A rectangle. Like every shape, it needs a `fill` or a `stroke`.",
        {spec::field<&RectNode::size>("size", "Width and height").required().at_least(0),
         spec::field<&RectNode::radius>("radius", "Rounds the corners, by at most half of the shorter side")
             .at_least(0),
         spec::fields_of<&RectNode::style>()});
    return table;
  }

  void finish(spec::Reader& reader, const spec::Value& value) override { style.finish(reader, value); }
  scene::Box box(const scene::Room& room) const override {
    return scene::Box::of_size(room.resolve(size), radius.at(room.when));
  }
  void paint(scene::Painter& painter) const override { style.paint(painter, painter.box().shape); }
};

}  // namespace

scene::NodeKind rect_kind() { return scene::NodeKind::of<RectNode>("rect"); }

}  // namespace offstage::nodes
