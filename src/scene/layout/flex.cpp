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
  LayoutSlot* slot;
  Layout::Align align = Layout::Align::start;
  Vec2 before;   ///< Its margins at the left and the top.
  Vec2 margins;  ///< On both sides together.
  Vec2 size;
  double ascent = 0;  ///< From the top of its margin to its baseline, if it is aligned by that.

  Vec2 outer() const { return size + margins; }
};

struct FlexLine {
  std::span<Child> children;
  double thickness = 0;
  double ascent = 0;  ///< The greatest of its children's.
};

/// Where the first of `count` children starts, and what is added between each two.
std::pair<double, double> spread(Layout::Justify justify, double spare, double count) {
  const double free = std::max(0.0, spare);
  switch (justify) {
    case Layout::Justify::start: break;
    case Layout::Justify::center: return {spare / 2, 0};
    case Layout::Justify::end: return {spare, 0};
    case Layout::Justify::space_between: return {0, count > 1 ? free / (count - 1) : 0};
    case Layout::Justify::space_around: return {free / count / 2, free / count};
    case Layout::Justify::space_evenly: return {free / (count + 1), free / (count + 1)};
  }
  return {0, 0};
}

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
  std::vector<LayoutSlot> take_slots() { return std::move(slots_); }

  /// That of the children that are aligned by it in the first line, or else of the one at its left or top.
  std::optional<double> baseline() const {
    if (first_line_.empty()) return std::nullopt;
    const auto aligned = std::ranges::find(first_line_, Layout::Align::baseline, &Child::align);
    const Child& first = is_reversed() ? first_line_.back() : first_line_.front();
    const Child& child = aligned != first_line_.end() ? *aligned : first;
    return child.slot->corner.y + flex_.baseline(*child.node, child.slot->room);
  }

 private:
  double& along(Vec2& v) const { return is_row_ ? v.x : v.y; }
  double& across(Vec2& v) const { return is_row_ ? v.y : v.x; }
  double along(const Vec2& v) const { return is_row_ ? v.x : v.y; }
  double across(const Vec2& v) const { return is_row_ ? v.y : v.x; }
  std::optional<double>& along(Room& room) const { return is_row_ ? room.width : room.height; }
  std::optional<double>& across(Room& room) const { return is_row_ ? room.height : room.width; }
  void measure(Child& child) { child.size = flex_.measure(*child.node, child.slot->room).size(); }
  bool wraps() const { return layout_.wrap.at(room_.when); }
  bool is_reversed() const { return layout_.reverse.at(room_.when); }
  double weight_of(const Child& child) const { return child.node->item->grow.at(room_.when); }
  bool stretches(const Child& child) const {
    const Sizing sizing = child.node->content->sizing();
    return child.align == Layout::Align::stretch && !(is_row_ ? sizing.keeps_height : sizing.keeps_width);
  }

  void add_child(const Node& node, LayoutSlot& slot) {
    const auto [left, top, right, bottom] = node.item->margin.at(room_.when);
    Child& child = children_.emplace_back(&node, &slot, node.item->align.value_or(layout_.align), Vec2{left, top},
                                          Vec2{left + right, top + bottom});
    if (!is_row_ && child.align == Layout::Align::baseline) child.align = Layout::Align::start;
    const double widest = std::max(0.0, max_.x - child.margins.x);
    if (!is_row_ || wraps()) slot.room.widest = widest;
    // A column's text must know its width before it can know its height.
    if (!is_row_ && room_.width && !wraps() && stretches(child)) slot.room.width = widest;
    measure(child);
  }

  double length_of(std::span<const Child> line) const {
    double length = -gap_;
    for (const Child& child : line) length += gap_ + along(child.outer());
    return length;
  }

  void lay_lines() {
    std::vector<FlexLine> lines = break_lines();
    if (!lines.empty()) first_line_ = lines.front().children;
    across(content_) = lines.empty() ? 0 : -gap_;
    for (const FlexLine& line : lines) across(content_) += gap_ + line.thickness;
    // As in flexbox, lines that wrap share what is left over, and a line that cannot is as thick as the box.
    const double spare = across(room_) ? std::max(0.0, across(max_) - across(content_)) : 0;
    double offset = 0;
    for (FlexLine& line : lines) {
      line.thickness += spare / static_cast<double>(lines.size());
      if (across(room_) && !wraps()) line.thickness = across(max_);
      align(line, offset);
      justify(line.children);
      offset += line.thickness + gap_;
    }
  }

  /// Gives each child its length too.
  std::vector<FlexLine> break_lines() {
    std::vector<FlexLine> lines;
    for (std::span<Child> rest = children_; !rest.empty();) {
      std::size_t count = 1;
      for (double length = along(rest[0].outer()); count < rest.size(); ++count) {
        length += gap_ + along(rest[count].outer());
        if (wraps() && length > along(max_) + fit_tolerance) break;
      }
      FlexLine& line = lines.emplace_back(rest.first(count));
      rest = rest.subspan(count);

      const double spare = along(max_) - length_of(line.children);
      if (spare > 0 && along(room_)) grow(line.children, spare);
      if (spare < -fit_tolerance && is_row_) narrow(line.children, -spare);
      find_thickness(line);
    }
    return lines;
  }

  void find_thickness(FlexLine& line) {
    double descent = -HUGE_VAL;
    line.ascent = -HUGE_VAL;
    for (Child& child : line.children) {
      line.thickness = std::max(line.thickness, across(child.outer()));
      if (child.align != Layout::Align::baseline) continue;
      child.ascent = child.before.y + flex_.baseline(*child.node, child.slot->room);
      line.ascent = std::max(line.ascent, child.ascent);
      descent = std::max(descent, child.outer().y - child.ascent);
    }
    line.thickness = std::max(line.thickness, line.ascent + descent);
  }

  /// A child that grows, from the length that it would have with no limits.
  struct Growth {
    Child* child;
    double base;
    double min;
    double max;
    double wanted = 0;

    double allowed() const { return std::clamp(wanted, min, max); }
  };

  /// CSS Flexbox 9.7: those that meet a limit stop there, and the others share again.
  void grow(std::span<Child> line, double spare) {
    std::vector<Growth> growing;
    for (Child& child : line) {
      if (weight_of(child) == 0) continue;
      const auto [min, max] = child.node->item->limits_in(child.slot->room);
      const double base = child.node->item->has_limits() ? base_of(child) : along(child.size);
      if (base > along(max)) continue;
      spare += along(child.size) - base;
      growing.push_back({&child, base, along(min), along(max)});
    }
    for (const double at_first = spare; !growing.empty();) {
      double weights = 0;
      for (const Growth& each : growing) weights += weight_of(*each.child);
      // Weights that sum to less than 1 take only that much.
      const double shared = std::min(spare, at_first * std::min(weights, 1.0));
      double violation = 0;
      for (Growth& each : growing) {
        each.wanted = each.base + shared * weight_of(*each.child) / weights;
        violation += each.allowed() - each.wanted;
      }
      std::erase_if(growing, [&](const Growth& each) {
        if (violation != 0 && (violation > 0 ? each.allowed() <= each.wanted : each.allowed() >= each.wanted))
          return false;
        spare -= each.allowed() - each.base;
        resize(*each.child, each.allowed());
        return true;
      });
      if (!std::isfinite(violation)) return;
    }
  }

  double base_of(const Child& child) {
    Room room = child.slot->room;
    if (!is_row_) room.width = child.size.x;
    return along(flex_.measure_freely(*child.node, room).size());
  }

  /// Takes `excess` from the children that can wrap, in proportion to their widths.
  void narrow(std::span<Child> line, double excess) {
    std::vector<Child*> yielding;
    for (Child& child : line) {
      if (child.node->content->sizing().hugs_width && child.size.x > 0) yielding.push_back(&child);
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

  void align(const FlexLine& line, double offset) {
    for (Child& child : line.children) {
      if (stretches(child)) across(child.slot->room) = std::max(0.0, line.thickness - across(child.margins));
      const double spare = line.thickness - across(child.outer());
      double& place = across(child.slot->corner);
      place = across(before_) + offset + across(child.before);
      if (child.align == Layout::Align::center) place += spare / 2;
      if (child.align == Layout::Align::end) place += spare;
      if (child.align == Layout::Align::baseline) place += line.ascent - child.ascent;
    }
  }

  void justify(std::span<Child> line) {
    const double length = length_of(line);
    along(content_) = std::max(along(content_), length);
    const double whole = along(room_) ? along(max_) : length;
    const auto [start, between] = spread(layout_.justify, whole - length, static_cast<double>(line.size()));
    // As in flexbox, too many to spread start from the left or the top, whichever way they run.
    const bool spreads =
        layout_.justify == Layout::Justify::space_around || layout_.justify == Layout::Justify::space_evenly;
    double at = along(before_) + (spreads && is_reversed() && length > whole ? whole - length : start);
    for (Child& child : line) {
      const double mirrored = 2 * along(before_) + whole - at - along(child.outer());
      along(child.slot->corner) = (is_reversed() ? mirrored : at) + along(child.before);
      at += along(child.outer()) + (gap_ + between);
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
  std::vector<LayoutSlot> slots_;
  std::vector<Child> children_;
  std::span<const Child> first_line_;
};

}  // namespace

Room Flex::limit(const Node& node, Room room) {
  if (!node.item->has_limits()) return room;
  const auto [min, max] = node.item->limits_in(room);
  // The width decides the height of what wraps, and then the height the width of what keeps its shape.
  const auto hold = [&](std::optional<double> Room::* imposed, double Vec2::* side, double low, double high) {
    const double length = measure_freely(node, room).size().*side;
    if (length < low || length > high) room.*imposed = std::clamp(length, low, high);
    room.is_capped = room.is_capped || length > high;
  };
  hold(&Room::width, &Vec2::x, min.x, max.x);
  hold(&Room::height, &Vec2::y, min.y, max.y);
  hold(&Room::width, &Vec2::x, min.x, max.x);
  return room;
}

Box Flex::measure_freely(const Node& node, Room room) {
  const Content& content = *node.content;
  if (content.layout() == nullptr) return content.box(room);
  const Sizing sizing = content.sizing();
  const Box own = content.box(room);
  if (!sizing.hugs_width) room.width = own.size().x;
  if (!sizing.hugs_height) room.height = own.size().y;
  if (room.width && room.height) return own;

  // A side that hugs does not depend on the parent's box.
  const Question question{&node, {room.width.value_or(-1), room.height.value_or(-1), room.widest}};
  if (const auto answer = boxes_.find(question); answer != boxes_.end()) return answer->second;
  count_trial();
  const Vec2 size = Arrangement(*this, node, room).size();
  return boxes_[question] = content.box({room.parent, room.when, size.x, size.y});
}

double Flex::baseline(const Node& node, const Room& room) {
  const Vec2 size = measure(node, room).size();
  if (node.content->layout() == nullptr) return node.content->baseline(limit(node, room)).value_or(size.y);
  const Question question{&node, {size.x, size.y}};
  if (const auto answer = baselines_.find(question); answer != baselines_.end()) return answer->second;
  count_trial();
  return baselines_[question] = Arrangement(*this, node, {{}, room.when, size.x, size.y}).baseline().value_or(size.y);
}

void Flex::count_trial() const {
  if (std::ssize(boxes_) + std::ssize(baselines_) <= limits::layout_trials) return;
  throw bad_input("nested layouts need more trials than the limit of {}", limits::layout_trials);
}

std::vector<LayoutSlot> Flex::arrange(const Node& node, Vec2 size, const Instant& when) {
  return Arrangement(*this, node, {{}, when, size.x, size.y}).take_slots();
}

}  // namespace offstage::scene
