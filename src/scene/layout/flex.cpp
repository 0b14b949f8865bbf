#include "scene/layout/flex.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "base/limits.hpp"
#include "scene/layout/layout.hpp"

namespace offstage::scene {
namespace {

/// Sums of fractions must not wrap a child that fits exactly.
constexpr double fit_tolerance = 1e-6;

struct Child {
  const Node* node;
  Slot* slot;
  Vec2 size;
};

struct Line {
  std::span<Child> children;
  double thickness = 0;
};

/// One run of a layout. A side that `room` does not impose follows the content.
class Arrangement {
 public:
  Arrangement(Flex& flex, const Node& node, const Room& room)
      : flex_(flex),
        layout_(*node.content->layout()),
        room_(room),
        gap_(layout_.gap.at(room.when)),
        is_row_(layout_.direction == Layout::Direction::row),
        slots_(node.children.size(), {{{room.width.value_or(0), room.height.value_or(0)}, room.when}}) {
    const auto [left, top, right, bottom] = layout_.padding.at(room.when);
    before_ = {left, top};
    padding_ = {left + right, top + bottom};
    max_ = {std::max(0.0, room.width.value_or(room.widest) - padding_.x),
            std::max(0.0, room.height.value_or(HUGE_VAL) - padding_.y)};
    for (std::size_t i = 0; i < slots_.size(); ++i) {
      if (!node.children[i].absolute.at(room.when)) add_child(node.children[i], slots_[i]);
    }
    lay_lines();
  }

  Vec2 size() const { return room_.size(content_ + padding_); }
  std::vector<Slot> take_slots() { return std::move(slots_); }

 private:
  double& along(Vec2& v) const { return is_row_ ? v.x : v.y; }
  double& across(Vec2& v) const { return is_row_ ? v.y : v.x; }
  std::optional<double>& along(Room& room) const { return is_row_ ? room.width : room.height; }
  std::optional<double>& across(Room& room) const { return is_row_ ? room.height : room.width; }
  void measure(Child& child) { child.size = flex_.measure(*child.node, child.slot->room).size(); }
  bool wraps() const { return layout_.wrap.at(room_.when); }
  bool stretches(const Node& child) const {
    return layout_.align == Layout::Align::stretch && (is_row_ || !child.content->keeps_width());
  }

  void add_child(const Node& node, Slot& slot) {
    if (!is_row_ || wraps()) slot.room.widest = max_.x;
    // A column's text must know its width before it can know its height.
    if (!is_row_ && room_.width && !wraps() && stretches(node)) slot.room.width = max_.x;
    measure(children_.emplace_back(&node, &slot));
  }

  double length_of(std::span<Child> line) const {
    double length = -gap_;
    for (Child& child : line) length += gap_ + along(child.size);
    return length;
  }

  void lay_lines() {
    std::vector<Line> lines = break_lines();
    across(content_) = lines.empty() ? 0 : -gap_;
    for (const Line& line : lines) across(content_) += gap_ + line.thickness;
    // As in flexbox, lines that wrap share what is left over, and a line that cannot is as thick as the box.
    const double spare = across(room_) ? std::max(0.0, across(max_) - across(content_)) : 0;
    double offset = 0;
    for (Line& line : lines) {
      line.thickness += spare / static_cast<double>(lines.size());
      if (across(room_) && !wraps()) line.thickness = across(max_);
      align(line, offset);
      justify(line.children);
      offset += line.thickness + gap_;
    }
  }

  /// Gives each child its length too.
  std::vector<Line> break_lines() {
    std::vector<Line> lines;
    for (std::span<Child> rest = children_; !rest.empty();) {
      std::size_t count = 1;
      for (double length = along(rest[0].size); count < rest.size(); ++count) {
        length += gap_ + along(rest[count].size);
        if (wraps() && length > along(max_) + fit_tolerance) break;
      }
      Line& line = lines.emplace_back(rest.first(count));
      rest = rest.subspan(count);

      const double spare = along(max_) - length_of(line.children);
      if (spare > 0 && along(room_)) grow(line.children, spare);
      if (spare < -fit_tolerance && is_row_) narrow(line.children, -spare);
      for (Child& child : line.children) line.thickness = std::max(line.thickness, across(child.size));
    }
    return lines;
  }

  void grow(std::span<Child> line, double spare) {
    double weights = 0;
    for (const Child& child : line) weights += child.node->grow.at(room_.when);
    for (Child& child : line) {
      const double weight = child.node->grow.at(room_.when);
      if (weight == 0) continue;
      // As in flexbox, weights that sum to less than 1 take only that much.
      resize(child, along(child.size) + spare * weight / std::max(weights, 1.0));
    }
  }

  /// Takes `excess` from the children that can wrap, in proportion to their widths.
  void narrow(std::span<Child> line, double excess) {
    std::vector<Child*> yielding;
    for (Child& child : line) {
      if (child.node->content->can_narrow() && child.size.x > 0) yielding.push_back(&child);
    }
    // With no room at all, a text is as wide as its longest word. Words are broken only if that is not enough.
    double slack = 0;
    for (Child* child : yielding) {
      child->slot->room.widest = 0;
      slack += child->size.x - flex_.measure(*child->node, child->slot->room).size().x;
    }
    const bool keeps_words = slack >= excess;
    while (!yielding.empty()) {
      double widths = 0;
      for (const Child* child : yielding) widths += child->size.x;
      const double share = std::max(0.0, 1 - excess / widths);
      // One that cannot give up its part keeps what it needs, and the others share the rest.
      const auto is_stuck = [&](Child* child) {
        const double offered = child->size.x * share;
        child->slot->room.widest = keeps_words ? 0 : offered;
        const double needed = flex_.measure(*child->node, child->slot->room).size().x;
        if (needed <= offered + fit_tolerance) return false;
        excess = std::max(0.0, excess - (child->size.x - needed));
        resize(*child, needed);
        return true;
      };
      if (std::erase_if(yielding, is_stuck) > 0) continue;
      for (Child* child : yielding) resize(*child, child->size.x * share);
      return;
    }
  }

  void resize(Child& child, double length) {
    along(child.slot->room) = length;
    measure(child);
    along(child.size) = length;
  }

  void align(const Line& line, double offset) {
    for (Child& child : line.children) {
      if (stretches(*child.node)) across(child.slot->room) = line.thickness;
      const double spare = line.thickness - across(child.size);
      across(child.slot->corner) = across(before_) + offset;
      if (layout_.align == Layout::Align::center) across(child.slot->corner) += spare / 2;
      if (layout_.align == Layout::Align::end) across(child.slot->corner) += spare;
    }
  }

  void justify(std::span<Child> line) {
    const double length = length_of(line);
    along(content_) = std::max(along(content_), length);
    const double spare = along(room_) ? along(max_) - length : 0;
    double at = along(before_);
    double step = gap_;
    if (layout_.justify == Layout::Justify::center) at += spare / 2;
    if (layout_.justify == Layout::Justify::end) at += spare;
    if (layout_.justify == Layout::Justify::space_between && line.size() > 1)
      step += std::max(0.0, spare) / static_cast<double>(line.size() - 1);
    for (Child& child : line) {
      along(child.slot->corner) = at;
      at += along(child.size) + step;
    }
  }

  Flex& flex_;
  const Layout& layout_;
  Room room_;
  double gap_;
  bool is_row_;
  Vec2 before_;   ///< The padding at the left and the top.
  Vec2 padding_;  ///< On both sides together.
  Vec2 max_;      ///< What the content may take; infinite where nothing bounds it.
  Vec2 content_;
  std::vector<Slot> slots_;
  std::vector<Child> children_;
};

}  // namespace

Box Flex::measure(const Node& node, const Room& room) {
  const Content& content = *node.content;
  if (content.layout() == nullptr || !content.can_narrow() || (room.width && room.height)) return content.box(room);

  // What hugs its content does not depend on its parent's box.
  const std::pair question{&node, std::array{room.width.value_or(-1), room.height.value_or(-1), room.widest}};
  if (const auto answer = answers_.find(question); answer != answers_.end()) return answer->second;
  if (std::ssize(answers_) > limits::layout_trials) {
    throw bad_input("nested layouts need more trials than the limit of {}", limits::layout_trials);
  }
  const Vec2 size = Arrangement(*this, node, room).size();
  return answers_[question] = content.box({room.parent, room.when, size.x, size.y});
}

std::vector<Slot> Flex::arrange(const Node& node, Vec2 size, const Instant& when) {
  return Arrangement(*this, node, {{}, when, size.x, size.y}).take_slots();
}

}  // namespace offstage::scene
