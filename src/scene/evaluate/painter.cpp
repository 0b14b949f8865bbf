#include "scene/evaluate/painter.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "draw/meter.hpp"
#include "scene/evaluate/blame.hpp"
#include "scene/evaluate/canvas.hpp"
#include "scene/evaluate/flatten.hpp"

namespace offstage::scene {
namespace {

bool is_listed(const Node& node, const std::vector<std::string>& ids) {
  return !node.id.empty() && std::ranges::find(ids, node.id) != ids.end();
}

struct Ranked {
  double z;
  double screen_y;
  const Node* node;

  friend bool operator<(const Ranked& a, const Ranked& b) { return a.z != b.z ? a.z < b.z : a.screen_y < b.screen_y; }
};

std::vector<Ranked> in_drawing_order(std::span<const Node> nodes, const Placement& parent) {
  const bool by_y = parent.node != nullptr && parent.node->content->sorts_by_y();
  const Room room{parent.box.size(), parent.when};
  std::vector<Ranked> ranked;
  ranked.reserve(nodes.size());
  for (const Node& node : nodes) {
    ranked.push_back({node.z.at(room.when), by_y ? parent.world.offset(room.resolve(node.position)).y : 0, &node});
  }
  if (!std::is_sorted(ranked.begin(), ranked.end())) std::stable_sort(ranked.begin(), ranked.end());
  return ranked;
}

void paint_node(const Node& node, const Placement& parent, const Inherited& inherited, draw::Items& items,
                draw::Blend usual_blend = {});

/// The node's content among its children. `inherited` has the node's own tint in it.
void paint_subtree(const Placement& placement, const Inherited& inherited, draw::Blend blend, draw::Items& items) {
  const Node& node = *placement.node;
  Inherited passed_on = inherited;
  if (!node.cascade.at(placement.when)) passed_on.tint = Color::white();
  const std::vector<Ranked> children = in_drawing_order(node.children, placement);
  auto child = children.begin();
  for (; child != children.end() && child->z < 0; ++child) paint_node(*child->node, placement, passed_on, items);
  if (inherited.chosen) {
    Painter painter(placement, inherited, blend, items);
    node.content->paint(painter);
  }
  for (; child != children.end(); ++child) paint_node(*child->node, placement, passed_on, items);
}

void paint_clipped(const Placement& placement, const Inherited& inherited, draw::Blend blend, draw::Items& items) {
  if (!placement.node->clip.at(placement.when)) return paint_subtree(placement, inherited, blend, items);
  draw::Clip clip{.shape = placement.box.shape};
  paint_subtree(placement, inherited, blend, clip.items);
  items.push_back({.what = std::move(clip), .transform = placement.world, .node = placement.node->index});
}

void paint_flattened(const Placement& placement, const Inherited& inherited, draw::Blend blend, draw::Items& items) {
  const Node& node = *placement.node;
  Inherited inside = inherited;
  inside.tint = Color::white();
  const PassOwner subtree{.paint = [](const Placement& then, const Inherited& passed_on, draw::Items& into) {
    paint_clipped(then, passed_on, draw::Blend::normal(), into);
  }};
  draw::Layer layer = flatten(subtree, node.passes, placement, inside);
  if (layer.items.empty() && !inherited.chosen) return;
  inside.chosen = true;
  if (node.mask) paint_node(*node.mask, placement, inside, layer.mask.emplace());
  items.push_back({std::move(layer), placement.upright_world(), inherited.tint, blend, node.index});
}

void paint_backdrop(const Placement& placement, const Inherited& inherited, draw::Items& items) {
  const PassSite site{PassSite::Owner::backdrop, placement.when, placement.coordinates, placement.box.size(),
                      &inherited};
  draw::Backdrop backdrop{upright_shape(placement.coordinates, placement.box.shape),
                          describe(placement.node->backdrop, site)};
  if (backdrop.passes.empty()) return;
  items.push_back({std::move(backdrop),
                   placement.upright_world(),
                   Color::white().faded(inherited.tint.alpha),
                   {},
                   placement.node->index});
}

void add_nodes_painted(Stage& stage, std::int64_t nodes) {
  stage.nodes_painted += nodes;
  if (stage.nodes_painted <= limits::nodes_painted) return;
  throw bad_input(
      "with the instants of its passes and the stamps of its brushes, a picture has {} nodes or more, over the limit "
      "of {}",
      stage.nodes_painted, limits::nodes_painted);
}

void place_and_paint(const Node& node, const Placement& parent, Inherited inherited, draw::Items& items,
                     draw::Blend usual_blend) {
  Stage& stage = *inherited.stage;
  const Instant& when = parent.when;
  add_nodes_painted(stage, 1);
  if (!node.visible.at(when) || is_listed(node, stage.view.excluded)) return;
  inherited.chosen = inherited.chosen || is_listed(node, stage.view.only);
  inherited.tint = inherited.tint * node.tint.at(when).faded(node.opacity.at(when));

  const Placement placement = parent.place(node);
  if (!node.backdrop.empty() && inherited.chosen) paint_backdrop(placement, inherited, items);
  const draw::Blend blend = node.blend != draw::Blend::normal() ? node.blend : usual_blend;
  if (!node.passes.empty() || node.mask || node.isolate.at(when) ||
      (node.content->is_group() && blend != draw::Blend::normal())) {
    paint_flattened(placement, inherited, blend, items);
  } else {
    paint_clipped(placement, inherited, blend, items);
  }
}

/// `usual_blend` is for a node that has none of its own.
void paint_node(const Node& node, const Placement& parent, const Inherited& inherited, draw::Items& items,
                draw::Blend usual_blend) {
  const draw::Meter::Span own(inherited.stage->memory.meter, node.index);
  try {
    place_and_paint(node, parent, inherited, items, usual_blend);
  } catch (const Error& error) {
    throw blame(error, inherited.stage->scene, &node);
  }
}

}  // namespace

void paint_nodes(std::span<const Node> nodes, const Placement& parent, const Inherited& inherited, draw::Items& items) {
  for (const Ranked& each : in_drawing_order(nodes, parent)) paint_node(*each.node, parent, inherited, items);
}

void check_points_painted(std::int64_t points) {
  if (points <= limits::points_painted) return;
  throw bad_input("with all their instants and stamps, a picture's shapes have about {} points, over the limit of {}",
                  points, limits::points_painted);
}

void Painter::count_points(std::size_t points) const {
  check_points_painted(inherited_.stage->points_painted += static_cast<std::int64_t>(points));
}

void Painter::count_nodes(std::int64_t nodes) const { add_nodes_painted(*inherited_.stage, nodes); }

void Painter::stamp(const Node& stamp, Vec2 at, std::uint64_t index) {
  paint_node(stamp, placement_.place_point(at, when().seed.with(index)), inherited_, items_, blend_);
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes the stage.
void Painter::count_particles(std::int64_t particles, std::int64_t steps) {
  const auto add = [](std::int64_t& total, std::int64_t more, std::int64_t limit, std::string_view what) {
    total += more;
    if (total <= limit) return;
    throw bad_input("with all its emitters and instants, a picture has {} {} or more, over the limit of {}", total,
                    what, limit);
  };
  add(inherited_.stage->particles_painted, particles, limits::particles_painted, "particles");
  add(inherited_.stage->particle_steps, steps, limits::particle_steps, "steps of particles");
}

draw::Source Painter::texture(std::size_t index) const {
  return show_texture(inherited_.stage->scene.textures[index], when(), inherited_);
}

}  // namespace offstage::scene
