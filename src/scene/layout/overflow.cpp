#include "scene/layout/overflow.hpp"

#include <algorithm>
#include <unordered_set>

#include "scene/evaluate/blame.hpp"
#include "scene/evaluate/canvas.hpp"
#include "scene/load/audit.hpp"

namespace offstage::scene {
namespace {

bool holds_layout(const Node& node) {
  return node.content->layout() != nullptr || std::ranges::any_of(node.children, holds_layout) ||
         (node.mask && holds_layout(*node.mask));
}

/// How far the place that a layout gives a child sticks out of the layout's box. The child's own `position`, `scale`
/// and `rotation` are meant, so they do not count.
double overhang_of(Vec2 corner, Vec2 size, Vec2 box) {
  const auto beyond = [](double start, double length, double room) {
    return length > 0 ? std::max(-start, start + length - room) : 0;
  };
  return std::max(beyond(corner.x, size.x, box.x), beyond(corner.y, size.y, box.y));
}

class OverflowFinder {
 public:
  OverflowFinder(const Scene& scene, spec::Reader& reader) : scene_(scene), reader_(reader) {}

  void visit_frame(std::int64_t frame) {
    const auto visit_canvas = [&](std::span<const Node> nodes, PixelSize size) {
      visit(nodes, place_canvas(scene_, size, size.vec(), scene_.instant(frame)));
    };
    visit_canvas(scene_.nodes, scene_.size);
    for (const Texture& texture : scene_.textures) visit_canvas(texture.nodes, texture.size);
  }

 private:
  void visit(std::span<const Node> nodes, const Placement& parent) {
    for (const Node& node : nodes) {
      if (!holds_layout(node) || !node.visible.at(parent.when)) continue;
      const Placement placement = parent.place(node);
      if (placement.slots && !node.clip.at(parent.when) && !warned_.contains(&node)) check(placement);
      visit(node.children, placement);
      if (node.mask) visit({node.mask.get(), 1}, placement);
    }
  }

  void check(const Placement& layout) {
    // Less is rounding, as of shares such as 33.34%.
    constexpr double min_overhang = 0.5;
    const Node* first = nullptr;
    std::size_t count = 0;
    double furthest = 0;
    for (const Node& child : layout.node->children) {
      const LayoutSlot* slot = layout.slot_of(child);
      if (slot == nullptr || !child.visible.at(layout.when)) continue;
      const Vec2 size = layout.flex->measure(child, slot->room).size();
      // What a negative margin pulls out is meant.
      const auto [left, top, right, bottom] = child.item->margin.at(layout.when);
      const Vec2 before{std::min(left, 0.0), std::min(top, 0.0)};
      const Vec2 after{std::min(right, 0.0), std::min(bottom, 0.0)};
      const double overhang = overhang_of(slot->corner - before, size + before + after, layout.box.size());
      if (overhang <= min_overhang) continue;
      if (count++ == 0) first = &child;
      furthest = std::max(furthest, overhang);
    }
    if (first == nullptr) return;
    warned_.insert(layout.node);
    const std::string who =
        count == 1 ? name_of(*first) + " does" : fmt::format("{} and {} more do", name_of(*first), count - 1);
    reader_.warn_at(
        first->offset,
        fmt::format(R"({}{} not fit in the layout of {}, which is {:.6g} x {:.6g}: it overflows by {:.0f} px; )"
                    R"(make room, or give the layout's node "clip": true)",
                    layout.when.frame > 0 ? fmt::format("in frame {}: ", layout.when.frame) : "", who,
                    name_of(*layout.node), layout.box.size().x, layout.box.size().y, std::ceil(furthest)));
  }

  const Scene& scene_;
  spec::Reader& reader_;
  std::unordered_set<const Node*> warned_;
};

}  // namespace

void warn_of_overflow(const Scene& scene, spec::Reader& reader) {
  OverflowFinder finder(scene, reader);
  try {
    finder.visit_frame(0);
    for (const std::int64_t frame : later_sample_frames(scene)) finder.visit_frame(frame);
  } catch (const Error&) {
    return;  // A frame that passes a limit fails when it is drawn, and the others can still be.
  }
}

}  // namespace offstage::scene
