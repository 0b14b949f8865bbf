#include <numeric>

#include "nodes/kinds.hpp"
#include "nodes/shapes/point_list.hpp"
#include "nodes/source_keys.hpp"
#include "scene/evaluate/painter.hpp"

namespace offstage::nodes {
namespace {

struct Vertex {
  Animated<Vec2> position;
  std::optional<Animated<Vec2>> uv;
  Animated<Color> color = Color::white();

  static const spec::FieldTable<Vertex>& table() {
    static const spec::FieldTable<Vertex> table(
        "Vertex", "A corner of a mesh.",
        {spec::field<&Vertex::position>("position", "In local pixels").required(),
         spec::field<&Vertex::uv>(
             "uv", "From 0 to 1 over the source, from its top-left; without it, the source spans the mesh's bounds"),
         spec::field<&Vertex::color>("color", "Multiplies the source")});
    return table;
  }
};

struct MeshNode final : scene::FramedContent {
  std::vector<Vertex> vertices;
  std::vector<int> indices;
  SourceKeys source;

  static const spec::FieldTable<MeshNode>& table() {
    static const spec::FieldTable<MeshNode> table(
        "Mesh node", "Triangles, with or without a picture. They cover whole pixels by their centres.",
        {spec::field<&MeshNode::vertices>("vertices", "The corners").required().min_items(3),
         spec::field<&MeshNode::indices>("indices",
                                         "Three vertices for each triangle. Without them, four vertices are a strip, "
                                         "and otherwise each three a triangle")
             .at_least(0)
             .min_items(3),
         spec::fields_of<&MeshNode::source>()});
    return table;
  }

  void finish(spec::Reader& reader, const spec::Value& value) override {
    source.finish(reader, value);
    for (const spec::Field& field : SourceKeys::table().fields()) {
      if (const spec::Value* idle = value.find(field.name); idle != nullptr && !SourceKeys::is_named(value)) {
        reader.fail(*idle, R"("{}" needs a source, such as an "image")", field.name);
      }
    }
    if (const spec::Value* written = value.find("indices")) {
      check_indices(reader, *written);
    } else if (vertices.size() == 4) {
      indices = {0, 1, 2, 2, 1, 3};
    } else if (vertices.size() % 3 == 0) {
      indices.resize(vertices.size());
      std::iota(indices.begin(), indices.end(), 0);
    } else {
      reader.fail(value.place_of("vertices"), R"({} vertices need "indices" to make triangles)", vertices.size());
    }
    PointList positions;
    for (const Vertex& vertex : vertices) positions.push_back(vertex.position);
    if (stay_on_one_line(positions))
      reader.warn(value.place_of("vertices"), "the vertices lie on one line, so they cover nothing");
  }

  void check_indices(spec::Reader& reader, const spec::Value& written) const {
    if (indices.size() % 3 != 0) reader.fail(written, "{} indices do not make whole triangles", indices.size());
    for (std::size_t i = 0; i < indices.size() && !vertices.empty(); ++i) {
      if (std::cmp_greater_equal(indices[i], vertices.size())) {
        reader.fail(written.items()[i], "there is no vertex {}: the last is {}", indices[i], vertices.size() - 1);
      }
    }
  }

  scene::Flipbook& flipbook() override { return source.flipbook; }
  const scene::Flipbook& flipbook() const override { return source.flipbook; }

  scene::Box box(const scene::Room& room) const override {
    Rect bounds = Rect::of(vertices.front().position.at(room.when), {});
    for (const Vertex& vertex : vertices) bounds = bounds.including(vertex.position.at(room.when));
    return scene::Box::of_bounds(bounds);
  }

  void paint(scene::Painter& painter) const override {
    const Instant& when = painter.when();
    const Rect bounds = painter.box().shape.rect;
    if (bounds.empty()) return;

    draw::Mesh mesh{.indices = {indices.begin(), indices.end()}};
    Affine to_window;
    if (source.exists()) {
      std::optional<SourceKeys::Shown> shown = source.at(painter, bounds.size());
      if (!shown) return;
      mesh.source = std::move(shown->source);
      to_window = Affine::onto(shown->window);
    }
    for (const Vertex& vertex : vertices) {
      const Vec2 position = vertex.position.at(when);
      const Vec2 uv =
          vertex.uv ? vertex.uv->at(when) : (painter.upright(bounds).point(position) - bounds.origin()) / bounds.size();
      mesh.vertices.push_back({position, to_window.point(uv), vertex.color.at(when)});
    }
    painter.draw(std::move(mesh));
  }
};

}  // namespace

scene::NodeKind mesh_kind() { return scene::NodeKind::of<MeshNode>("mesh"); }

}  // namespace offstage::nodes
