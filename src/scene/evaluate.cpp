#include "scene/evaluate.hpp"

#include <algorithm>
#include <cmath>

#include "base/limits.hpp"
#include "base/spelling.hpp"
#include "scene/painter.hpp"

namespace offstage::scene {
namespace {

void gather_ids(std::span<const Node> nodes, std::vector<std::string_view>& ids) {
  for (const Node& node : nodes) {
    if (!node.id.empty()) ids.emplace_back(node.id);
    gather_ids(node.children, ids);
  }
}

Vec2 scaled_size(const Scene& scene, const View& view) {
  const Vec2 size = scene.size.vec() * view.scale;
  return {std::max(1.0, std::round(size.x)), std::max(1.0, std::round(size.y))};
}

}  // namespace

void check_view(const Scene& scene, const View& view) {
  std::vector<Diagnostic> problems;
  const auto fail = [&](std::string message) { problems.push_back({{.file = scene.name}, std::move(message)}); };
  if (const Vec2 size = scaled_size(scene, view); std::max(size.x, size.y) > limits::side) {
    fail(fmt::format("at scale {} the picture is {:.0f} x {:.0f} pixels, over the limit of {} a side", view.scale,
                     size.x, size.y, limits::side));
  }
  std::vector<std::string_view> ids;
  if (!view.only.empty() || !view.excluded.empty()) gather_ids(scene.nodes, ids);
  for (const auto* wanted : {&view.only, &view.excluded}) {
    for (const std::string& id : *wanted) {
      if (std::ranges::count(ids, id) == 0)
        fail(fmt::format("no node has the id {}{}", in_quotes(id), spelling_hint(id, ids)));
    }
  }
  if (!problems.empty()) throw Error(Fault::input, std::move(problems));
}

PixelSize output_size(const Scene& scene, const View& view) {
  const Vec2 size = scaled_size(scene, view);
  return {static_cast<int>(size.x), static_cast<int>(size.y)};
}

Placement place_canvas(const Scene& scene, std::int64_t frame, const View& view) {
  // The scene is stretched over the rounded size, so that no edge is left half covered.
  const Affine to_frame = Affine::scaling(scaled_size(scene, view) / scene.size.vec());
  return Placement::of_canvas(scene.size, scene.coordinates, to_frame, scene.instant(frame));
}

draw::DisplayList evaluate(const Scene& scene, std::int64_t frame, const View& view) {
  const Placement canvas = place_canvas(scene, frame, view);
  draw::DisplayList list{.size = output_size(scene, view)};
  if (view.only.empty()) list.background = scene.background.at(canvas.when);
  paint_nodes(scene.nodes, canvas, {.view = &view, .chosen = view.only.empty()}, list.items);

  draw::Layer layer{
      .box = canvas.box.shape.rect,
      .passes = describe(scene.passes, {PassSite::Owner::canvas, canvas.when, scene.coordinates, canvas.box.size()})};
  if (layer.passes.empty()) return list;
  // The passes see the finished picture: its background, and nothing beyond its edges.
  list.items.insert(list.items.begin(),
                    {draw::Box{canvas.box.shape, std::exchange(list.background, {})}, canvas.world});
  layer.items.push_back({draw::Clip{canvas.box.shape, std::exchange(list.items, {})}, canvas.world});
  list.items.push_back({std::move(layer), canvas.upright_world()});
  return list;
}

}  // namespace offstage::scene
