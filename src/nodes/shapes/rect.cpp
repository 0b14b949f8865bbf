#include "nodes/kinds.hpp"
#include "nodes/shapes/radius.hpp"
#include "nodes/shapes/style.hpp"
#include "scene/layout/layout.hpp"
#include "scene/rare.hpp"

namespace offstage::nodes {
namespace {

struct RectNode final : scene::Content {
  std::optional<scene::AutoSize> size;
  scene::Rare<scene::Layout> arrangement;
  Radius radius;
  Style style;

  static const spec::FieldTable<RectNode>& table() {
    static const spec::FieldTable<RectNode> table(
        "Rect node", "A rectangle. Like every shape, it needs a `fill` or a `stroke`.",
        {spec::field<&RectNode::size>("size", "Width and height. It is required unless there is a `layout` to hug")
             .at_least(0),
         spec::field<&RectNode::radius>("radius", Radius::help).at_least(0), spec::fields_of<&RectNode::style>(),
         spec::field<&RectNode::arrangement>("layout", "Places the children in rows or columns")});
    return table;
  }

  void finish(spec::Reader& reader, const spec::Value& value) override {
    style.finish(reader, value);
    if (!size && layout() == nullptr) reader.fail(value, R"("size" is required, unless there is a "layout")");
  }

  const scene::Layout* layout() const override { return arrangement.get(); }
  scene::Sizing sizing() const override { return scene::sizing_of(size, layout() != nullptr); }
  std::optional<std::string> audit(const scene::Room& room) const override {
    return size && layout() == nullptr ? size->audit_empty(room) : std::nullopt;
  }

  scene::Box box(const scene::Room& room) const override {
    const Vec2 sides = room.size(size ? room.resolve(size->lengths) : Vec2{});
    return scene::Box::of_size(sides, radius.at(room.when, sides));
  }
  void paint(scene::Painter& painter) const override { style.paint(painter, painter.box().shape); }
};

}  // namespace

scene::NodeKind rect_kind() { return scene::NodeKind::of<RectNode>("rect"); }

}  // namespace offstage::nodes
