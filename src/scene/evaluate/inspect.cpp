#include "scene/evaluate/inspect.hpp"

#include "scene/evaluate/evaluate.hpp"

namespace offstage::scene {
namespace {

void report_nodes(std::span<const Node> nodes, const Placement& parent, int depth, bool shown,
                  std::vector<NodeReport>& reports) {
  for (const Node& node : nodes) {
    const Placement placement = parent.place(node);
    const bool visible = shown && node.visible.at(parent.when);
    reports.push_back({node.id, node.type, node.index, depth, visible, placement.world.bounds(placement.box.shape.rect),
                       node.content->report_text(placement)});
    report_nodes(node.children, placement, depth + 1, visible, reports);
  }
}

}  // namespace

std::vector<NodeReport> inspect(const Scene& scene, std::int64_t frame, const View& view) {
  std::vector<NodeReport> reports;
  report_nodes(top_nodes(scene, view), place_top(scene, frame, view), 0, true, reports);
  return reports;
}

}  // namespace offstage::scene
