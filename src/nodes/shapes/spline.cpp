#include "geometry/spline.hpp"

#include "geometry/ribbon.hpp"
#include "nodes/kinds.hpp"
#include "nodes/shapes/point_list.hpp"
#include "nodes/shapes/style.hpp"

namespace offstage::nodes {
namespace {

struct SplineNode final : scene::Content {
  PointList points;
  Animated<double> tension;
  Animated<bool> closed = false;
  std::vector<Animated<double>> widths;
  Style style;

  static const spec::FieldTable<SplineNode>& table() {
    static const spec::FieldTable<SplineNode> table(
        "Spline node", "A smooth curve through points, as a line, a shape or a ribbon.",
        {spec::field<&SplineNode::points>("points", "In local pixels").required().min_items(2),
         spec::field<&SplineNode::tension>("tension", "0 is Catmull-Rom, 0.5 is Cocos2d's, and 1 gives straight lines"),
         spec::field<&SplineNode::closed>("closed", "Curves on from the last point to the first"),
         spec::field<&SplineNode::widths>("widths", "One for each point. They make a ribbon, which `fill` paints")
             .at_least(0)
             .min_items(2),
         spec::fields_of<&SplineNode::style>()});
    return table;
  }

  void finish(spec::Reader& reader, const spec::Value& value) override {
    if (value.find("widths") == nullptr) return style.finish(reader, value);
    if (!widths.empty() && !points.empty() && widths.size() != points.size()) {
      reader.fail(value.place_of("widths"), "expected {} widths, one for each point, not {}", points.size(),
                  widths.size());
    }
    if (style.stroke) {
      reader.fail(value.place_of("stroke"), R"(a spline with "widths" is a ribbon, which takes "fill", not "stroke")");
    } else if (!style.fill) {
      reader.fail(value, R"(a spline with "widths" is a ribbon, which needs a "fill")");
    }
  }

  Path path_at(const Instant& when) const {
    const std::vector<Vec2> places = points_at(points, when);
    if (widths.empty()) return spline_path(places, tension.at(when), closed.at(when));
    std::vector<double> sizes;
    sizes.reserve(widths.size());
    for (const Animated<double>& width : widths) sizes.push_back(width.at(when));
    return ribbon_outline(ribbon_ribs(places, sizes, tension.at(when), closed.at(when)));
  }

  scene::Box box(const scene::Room& room) const override {
    const Path path = path_at(room.when);
    return scene::Box::of_bounds(path.empty() ? Rect::of(points.front().at(room.when), {}) : path.bounds());
  }

  void paint(scene::Painter& painter) const override {
    const auto path = std::make_shared<const Path>(path_at(painter.when()));
    if (!path->empty()) style.paint(painter, path);
  }
};

}  // namespace

scene::NodeKind spline_kind() { return scene::NodeKind::of<SplineNode>("spline"); }

}  // namespace offstage::nodes
