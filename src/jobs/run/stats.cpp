#include "jobs/run/stats.hpp"

#include <algorithm>
#include <functional>

#include "draw/meter.hpp"
#include "render/renderer.hpp"
#include "scene/evaluate/blame.hpp"
#include "scene/scene.hpp"

namespace offstage::jobs {

Stats::Timer::~Timer() {
  if (stats_ == nullptr) return;
  const Seconds taken = Clock::now() - began_;
  const std::lock_guard lock(stats_->mutex_);
  stats_->time_of(stage_) += taken;
}

void Stats::add_frame(const scene::Scene& scene, const draw::Meter& meter, const render::Counts& before,
                      const render::Counts& after) {
  using enum draw::Meter::Work;
  const scene::NodeFinder finder(scene);
  const std::lock_guard lock(mutex_);
  time_of(Stage::evaluate) += meter.time_of(evaluating);
  time_of(Stage::compile) += meter.time_of(compiling);
  time_of(Stage::draw) += meter.time_of(drawing);
  ++totals_.frames;
  totals_.draw_calls += after.draw_calls - before.draw_calls;
  totals_.layers += after.layers - before.layers;

  auto& nodes = nodes_[scene.name];
  for (const auto& [index, cost] : meter.costs()) {
    // What is no node's is the scene's own: its background, its passes and reading its pixels back.
    const scene::Node* node = index != draw::NodeIndex::none ? finder.find(index) : nullptr;
    Node& sum = nodes[node != nullptr ? node->offset : 0];
    sum.time += cost.time;
    sum.pixels += cost.pixels;
    if (cost.time < sum.max) continue;
    sum.max = cost.time;
    sum.type = node != nullptr ? node->type : "scene";
    sum.id = node != nullptr ? node->id : "";
  }
}

void Stats::restart() {
  const std::lock_guard lock(mutex_);
  began_ = Clock::now();
  totals_ = {};
  nodes_.clear();
}

Stats::Totals Stats::totals() const {
  const std::lock_guard lock(mutex_);
  return totals_;
}

std::vector<Stats::Node> Stats::costliest_nodes(std::size_t max) const {
  const std::lock_guard lock(mutex_);
  std::vector<Node> costliest;
  for (const auto& [file, nodes] : nodes_) {
    for (const auto& [offset, node] : nodes) {
      const auto place = std::ranges::upper_bound(costliest, node.time, std::greater(), &Node::time);
      if (static_cast<std::size_t>(place - costliest.begin()) == max) continue;
      Node& listed = *costliest.insert(place, node);
      listed.file = file;
      listed.offset = offset;
      if (costliest.size() > max) costliest.pop_back();
    }
  }
  return costliest;
}

}  // namespace offstage::jobs
