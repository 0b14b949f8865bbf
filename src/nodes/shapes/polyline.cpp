#include "nodes/kinds.hpp"
#include "nodes/shapes/point_list.hpp"
#include "nodes/shapes/style.hpp"

namespace offstage::nodes {
namespace {

struct PolylineNode final : scene::Content {
  PointList points;
  Animated<bool> closed = false;
  Style style;

  static const spec::FieldTable<PolylineNode>& table() {
    static const spec::FieldTable<PolylineNode> table(
        "Polyline node", "Straight lines from point to point.",
        {spec::field<&PolylineNode::points>("points", "In local pixels").required().min_items(2),
         spec::field<&PolylineNode::closed>("closed", "Joins the last point to the first"),
         spec::fields_of<&PolylineNode::style>()});
    return table;
  }

  void finish(spec::Reader& reader, const spec::Value& value) override {
    style.finish(reader, value);
    if (!style.stroke && stay_on_one_line(points)) warn_of_flat_fill(reader, value);
  }

  scene::Box box(const scene::Room& room) const override {
    return scene::Box::of_bounds(bounds_of(points_at(points, room.when)));
  }

  void paint(scene::Painter& painter) const override {
    auto path = std::make_shared<Path>();
    path->move_to(points.front().at(painter.when()));
    for (const Animated<Vec2>& point : std::span(points).subspan(1)) path->line_to(point.at(painter.when()));
    if (closed.at(painter.when())) path->close();
    style.paint(painter, path);
  }
};

}  // namespace

scene::NodeKind polyline_kind() { return scene::NodeKind::of<PolylineNode>("polyline"); }

}  // namespace offstage::nodes
