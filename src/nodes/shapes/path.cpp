#include "nodes/kinds.hpp"
#include "nodes/shapes/point_list.hpp"
#include "nodes/shapes/style.hpp"

namespace offstage::nodes {
namespace {

struct PathNode final : scene::Content {
  std::string data;
  FillRule fill_rule = FillRule::nonzero;
  Style style;

  std::shared_ptr<const Path> path;
  Rect bounds;

  static const spec::FieldTable<PathNode>& table() {
    static const spec::FieldTable<PathNode> table(
        "Path node", "Lines, Béziers and arcs.",
        {spec::field<&PathNode::data>("d", "SVG path data").required(), spec::fields_of<&PathNode::style>(),
         spec::field<&PathNode::fill_rule>("fill_rule", "What counts as inside")});
    return table;
  }

  void finish(spec::Reader& reader, const spec::Value& value) override {
    style.finish(reader, value);
    const spec::Value& written = value.place_of("d");
    if (!written.is_string()) return;
    try {
      path = std::make_shared<const Path>(parse_path(data));
      if (path->empty()) return reader.fail(written, "the path is empty");
      bounds = path->bounds();
      if (std::ranges::all_of(path->verbs(), [](Path::Verb verb) { return verb == Path::Verb::move; })) {
        reader.warn(written, "the path only moves, so it draws nothing");
      } else if (!style.stroke && lie_on_one_line(path->points())) {
        warn_of_flat_fill(reader, value);
      }
    } catch (const Error& error) {
      reader.fail(written, error);
    }
  }

  scene::Box box(const scene::Room& /*room*/) const override { return scene::Box::of_bounds(bounds); }
  void paint(scene::Painter& painter) const override { style.paint(painter, path, fill_rule); }
};

}  // namespace

scene::NodeKind path_kind() { return scene::NodeKind::of<PathNode>("path"); }

}  // namespace offstage::nodes
