#include "nodes/kinds.hpp"
#include "nodes/shapes/paint.hpp"
#include "nodes/shapes/point_list.hpp"
#include "scene/evaluate/painter.hpp"

namespace offstage::nodes {
namespace {

struct PointsNode final : scene::Content {
  PointList points;
  Animated<double> point_size = 1;
  Paint fill;

  static const spec::FieldTable<PointsNode>& table() {
    static const spec::FieldTable<PointsNode> table(
        "Points node", "Squares centred on points.",
        {spec::field<&PointsNode::points>("points", "In local pixels").required().min_items(1),
         spec::field<&PointsNode::point_size>("point_size", "The side of each square").at_least(0),
         spec::field<&PointsNode::fill>("fill", "What they are painted with").required()});
    return table;
  }

  Vec2 half_size(const Instant& when) const { return Vec2{0.5, 0.5} * point_size.at(when); }

  scene::Box box(const scene::Room& room) const override {
    return scene::Box::of_bounds(bounds_of(points_at(points, room.when)).grown(half_size(room.when)));
  }

  void paint(scene::Painter& painter) const override {
    const draw::Paint paint = fill.at(painter.placement());
    const Rect square = Rect{}.grown(half_size(painter.when()));
    if (square.empty()) return;
    for (const Animated<Vec2>& point : points) painter.draw(draw::Box{{square.moved(point.at(painter.when()))}, paint});
  }
};

}  // namespace

scene::NodeKind points_kind() { return scene::NodeKind::of<PointsNode>("points"); }

}  // namespace offstage::nodes
