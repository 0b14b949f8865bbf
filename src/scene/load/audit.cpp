#include "scene/load/audit.hpp"

#include <algorithm>
#include <unordered_set>

#include "base/strings/spelling.hpp"
#include "scene/evaluate/canvas.hpp"

namespace offstage::scene {
namespace {

/// Keys that are allowed but do nothing there, or leave nothing to see.
void audit_keys(const Placement& placement, spec::Reader& reader) {
  constexpr double furthest_likely_anchor = 16;
  const Node& node = *placement.node;
  const auto warn = [&](std::string message) { reader.warn_at(node.offset, std::move(message)); };
  const Vec2 anchor = node.anchor.initial();
  if (!placement.box.sized && anchor != Vec2{}) {
    warn(fmt::format(R"("anchor" is a share of "size", which this {} does not have)", node.type));
  } else if (std::max(std::abs(anchor.x), std::abs(anchor.y)) >= furthest_likely_anchor) {
    warn(R"("anchor" is a share of the size, not pixels: [0.5, 0.5] is the centre)");
  }
  if (node.clip.initial() && node.content->has_box() && !placement.box.sized && placement.box.shape.rect.empty()) {
    warn(R"(its bounds have no area, so "clip" hides all of it)");
  }
  if (const Vec2 skew = node.skew.initial(); node.skew.is_constant() && direction(skew.x + skew.y).x == 0) {
    warn("a skew whose angles add up to a quarter turn flattens the node to a line");
  }
  if (!placement.parent->slots && (node.item->grow.initial() > 0 || node.absolute.initial())) {
    warn(R"("grow" and "absolute" do nothing, as the parent has no "layout")");
  }
  if (!placement.parent->slots && (node.item->align || node.item->margin.at({}) != std::array<double, 4>{})) {
    warn(R"("margin" and "align_self" do nothing, as the parent has no "layout")");
  }
  if (!placement.box.sized && node.item->has_limits()) {
    warn(fmt::format(R"("min_size" and "max_size" limit a "size", which this {} does not have)", node.type));
  }
}

/// Only text has more to tell once it moves, so later frames need not place the rest.
bool holds_text(const Node& node) {
  return node.type == "text" || std::ranges::any_of(node.children, holds_text) || (node.mask && holds_text(*node.mask));
}

/// A clip cuts on purpose only on the sides where it stops short of the picture's edge.
Rect cut_on_purpose(const Rect& bounds, const Rect& clip, const Rect& picture) {
  const Rect inner = picture.grown({-0.5, -0.5});
  return intersection(
      bounds,
      {clip.left > inner.left ? clip.left : bounds.left, clip.top > inner.top ? clip.top : bounds.top,
       clip.right < inner.right ? clip.right : bounds.right, clip.bottom < inner.bottom ? clip.bottom : bounds.bottom});
}

/// The part of `bounds`, in frame space, that the scene means to show. What is masked is hidden on purpose.
Rect meant_to_show(Rect bounds, const Placement& placement, const Rect& picture) {
  const Node* child = nullptr;
  for (const Placement* each = &placement; each->node != nullptr; child = each->node, each = each->parent) {
    const Node& node = *each->node;
    const bool is_seen = node.visible.at(each->when) && node.opacity.at(each->when) > 0;
    const bool is_masked = node.mask && node.mask.get() != child;
    if (!is_seen || is_masked || !node.position.is_constant()) return {};
    if (node.clip.at(each->when)) bounds = cut_on_purpose(bounds, each->world.bounds(each->box.shape.rect), picture);
  }
  return bounds;
}

std::optional<std::string> audit_variable_text(const Placement& placement, const Rect& picture) {
  const Rect text = placement.node->content->variable_text_bounds(placement, picture);
  const Rect shown = text.empty() ? text : meant_to_show(text, placement, picture);
  if (shown.empty()) return std::nullopt;
  const auto [pixels, side] =
      std::max<std::pair<double, std::string_view>>({{picture.left - shown.left, "left"},
                                                     {picture.top - shown.top, "top"},
                                                     {shown.right - picture.right, "right"},
                                                     {shown.bottom - picture.bottom, "bottom"}});
  // The tail of a glyph may pass its box a little.
  if (pixels < 1) return std::nullopt;
  const std::string& id = placement.node->id;
  return fmt::format(R"(the text{} runs off the {} of the picture by {:.6g} px; a "size" and a "min_font_size" )"
                     R"(make it fit, and a parent whose "clip" ends before that edge allows it)",
                     id.empty() ? "" : " " + in_quotes(id), side, std::ceil(pixels));
}

class Auditor {
 public:
  Auditor(const Scene& scene, spec::Reader& reader) : scene_(scene), reader_(reader) {}

  void visit_frame(std::int64_t frame) {
    frame_ = frame;
    visit_canvas(scene_.nodes, scene_.size);
    for (const Texture& texture : scene_.textures) visit_canvas(texture.nodes, texture.size);
  }

 private:
  void visit_canvas(std::span<const Node> nodes, PixelSize size) {
    canvas_ = PixelRect::of(size).rect();
    visit(nodes, place_canvas(scene_, size, size.vec(), scene_.instant(frame_)));
  }

  void visit(std::span<const Node> nodes, const Placement& parent) {
    for (const Node& node : nodes) {
      if (node.visible.is_constant() && !node.visible.initial()) continue;
      if (frame_ > 0 && !holds_text(node)) continue;
      const Placement placement = parent.place(node);
      audit_content(placement);
      if (frame_ == 0) audit_keys(placement, reader_);
      visit(node.children, placement);
      if (node.mask) visit({node.mask.get(), 1}, placement);
    }
  }

  void audit_content(const Placement& placement) {
    const Node& node = *placement.node;
    if (warned_.contains(&node)) return;
    std::optional<std::string> warning = node.content->audit(placement.room);
    if (!warning && scene_.frame_count() == 1) warning = audit_variable_text(placement, canvas_);
    if (!warning) return;
    warned_.insert(&node);
    reader_.warn_at(node.offset, frame_ == 0 ? *warning : fmt::format("in frame {}: {}", frame_, *warning));
  }

  const Scene& scene_;
  spec::Reader& reader_;
  std::int64_t frame_ = 0;
  Rect canvas_;
  std::unordered_set<const Node*> warned_;
};

}  // namespace

std::vector<std::int64_t> later_sample_frames(const Scene& scene) {
  constexpr std::int64_t max_frames = 16;
  const std::int64_t last = scene.frame_count() - 1;
  const std::int64_t steps = std::min(last, max_frames);
  std::vector<std::int64_t> frames;
  for (std::int64_t step = 1; step <= steps; ++step) frames.push_back(last * step / steps);
  return frames;
}

void audit(const Scene& scene, spec::Reader& reader) {
  Auditor auditor(scene, reader);
  auditor.visit_frame(0);
  try {
    for (const std::int64_t frame : later_sample_frames(scene)) auditor.visit_frame(frame);
  } catch (const Error&) {
    return;  // A frame that passes a limit fails when it is drawn, and the others can still be.
  }
}

}  // namespace offstage::scene
