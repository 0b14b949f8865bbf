#include <algorithm>
#include <cmath>
#include <utility>

#include "animation/packing.hpp"
#include "geometry/spline.hpp"
#include "scene/actions/action.hpp"

namespace offstage::scene {
namespace {

using animation::Components;
using animation::Formula;
using animation::Progress;
using spec::field;
using spec::Lengths;

/// What is added to red, green, blue and alpha. Unlike a colour's, its numbers may be negative.
using TintChange = std::vector<double>;

template <class T>
Components packed(const T& value) {
  return animation::Packing<T>::pack(value);
}

Components packed(const TintChange& change) {
  Components numbers{};
  std::copy_n(change.begin(), std::min(change.size(), numbers.size()), numbers.begin());
  return numbers;
}

/// An action that changes one property by a formula.
template <Property changed>
struct ActionOn : Action {
  virtual Formula formula(Coordinates coordinates) const = 0;

  animation::Script script(Property property, const Actor& actor) const final {
    return property == changed ? simple(duration, ease, formula(actor.coordinates)) : animation::Script{duration, {}};
  }
  const Action* first_on(Property property) const final { return property == changed ? this : nullptr; }
};

/// `to` or `by`, as numbers.
struct Goal {
  Components value{};
  bool is_relative = false;

  Components from(const Components& start) const { return is_relative ? start + value : value; }
  Components on_the_way(const Components& start, double share) const { return mix(start, from(start), share); }
};

/// An action that has a Goal. `Derived` has the members `to` and `by`.
template <class Derived, Property changed>
struct GoalAction : ActionOn<changed> {
  Goal goal;

  void finish(spec::Reader& reader, const spec::Value& value, bool /*is_sound*/) override {
    const auto& written = static_cast<const Derived&>(*this);
    if (written.to && written.by) reader.fail(value.place_of("by"), R"(a {} takes "to" or "by", not both)", this->type);
    if (written.to) {
      goal = {packed(*written.to), false};
    } else if (written.by) {
      goal = {packed(*written.by), true};
    } else {
      reader.fail(value, R"(a {} needs "to" or "by")", this->type);
    }
  }
  Formula formula(Coordinates /*coordinates*/) const override {
    return [goal = goal](const Components& start, Progress now) { return goal.on_the_way(start, now.share); };
  }

 private:
  friend Derived;
  GoalAction() = default;
};

/// Half a turn goes the way that the numbers do, once the start is within a turn of 0.
Formula turning(const Goal& goal) {
  return [goal](const Components& start, Progress now) {
    if (goal.is_relative) return goal.on_the_way(start, now.share);
    Components angles{};
    for (std::size_t i = 0; i < angles.size(); ++i) {
      const double from = std::fmod(start[i], 360);
      const double way = std::fmod(goal.value[i] - from, 360);
      angles[i] = from + (std::abs(way) > 180 + 1e-9 ? way - std::copysign(360, way) : way) * now.share;
    }
    return angles;
  };
}

struct MoveAction final : GoalAction<MoveAction, Property::position> {
  std::optional<Lengths> to;
  std::optional<Lengths> by;

  static const spec::FieldTable<MoveAction>& table() {
    static const spec::FieldTable<MoveAction> table(
        "move action", "Changes `position` along a straight line.",
        {field<&MoveAction::to>("to", "Where it ends"), field<&MoveAction::by>("by", "Or how far it goes")});
    return table;
  }
};

struct RotateAction final : GoalAction<RotateAction, Property::rotation> {
  std::optional<double> to;
  std::optional<double> by;

  Formula formula(Coordinates /*coordinates*/) const override { return turning(goal); }

  static const spec::FieldTable<RotateAction>& table() {
    static const spec::FieldTable<RotateAction> table(
        "rotate action", "Changes `rotation`.",
        {field<&RotateAction::to>("to", "Degrees, reached the short way round"),
         field<&RotateAction::by>("by", "Or degrees clockwise on screen, which may be several turns")});
    return table;
  }
};

struct ScaleAction final : GoalAction<ScaleAction, Property::scale> {
  std::optional<spec::Pair> to;
  std::optional<spec::Pair> by;

  Formula formula(Coordinates /*coordinates*/) const override {
    return [goal = goal](const Components& start, Progress now) {
      return mix(start, goal.is_relative ? start * goal.value : goal.value, now.share);
    };
  }

  static const spec::FieldTable<ScaleAction>& table() {
    static const spec::FieldTable<ScaleAction> table("scale action", "Changes `scale`.",
                                                     {field<&ScaleAction::to>("to", "The scale at the end"),
                                                      field<&ScaleAction::by>("by", "Or what multiplies it")});
    return table;
  }
};

struct SkewAction final : GoalAction<SkewAction, Property::skew> {
  std::optional<Vec2> to;
  std::optional<Vec2> by;

  Formula formula(Coordinates /*coordinates*/) const override { return turning(goal); }

  static const spec::FieldTable<SkewAction>& table() {
    static const spec::FieldTable<SkewAction> table(
        "skew action", "Changes `skew`.",
        {field<&SkewAction::to>("to", "Degrees along x and y, reached the short way round"),
         field<&SkewAction::by>("by", "Or the degrees that are added")});
    return table;
  }
};

struct FadeAction final : GoalAction<FadeAction, Property::opacity> {
  std::optional<double> to;
  std::optional<double> by;

  static const spec::FieldTable<FadeAction>& table() {
    static const spec::FieldTable<FadeAction> table(
        "fade action", "Changes `opacity`.",
        {field<&FadeAction::to>("to", "The opacity at the end").between(0, 1),
         field<&FadeAction::by>("by", "Or what is added to it").between(-1, 1)});
    return table;
  }
};

struct TintAction final : GoalAction<TintAction, Property::tint> {
  std::optional<Color> to;
  std::optional<TintChange> by;

  void finish(spec::Reader& reader, const spec::Value& value, bool is_sound) override {
    GoalAction::finish(reader, value, is_sound);
    if (by && by->size() > Components{}.size()) spec::expect_list(reader, value.place_of("by"), 3, 4);
  }

  static const spec::FieldTable<TintAction>& table() {
    static const spec::FieldTable<TintAction> table(
        "tint action", "Changes `tint`.",
        {field<&TintAction::to>("to", "The tint at the end"),
         field<&TintAction::by>("by", "Or what is added to it: `[r, g, b]` or `[r, g, b, a]`")
             .between(-1, 1)
             .min_items(3)});
    return table;
  }
};

struct JumpAction final : GoalAction<JumpAction, Property::position> {
  std::optional<Lengths> to;
  std::optional<Lengths> by;
  spec::Length height;
  int jumps = 1;

  Formula formula(Coordinates coordinates) const override {
    const Components top = packed(Lengths{spec::Length{}, height}) * -downwards(coordinates);
    return [goal = goal, top, jumps = jumps](const Components& start, Progress now) {
      const double phase = std::fmod(now.share * jumps, 1);
      return goal.on_the_way(start, now.share) + top * (4 * phase * (1 - phase));
    };
  }

  static const spec::FieldTable<JumpAction>& table() {
    static const spec::FieldTable<JumpAction> table(
        "jump action", "Changes `position` along parabolas.",
        {field<&JumpAction::to>("to", "Where it ends"), field<&JumpAction::by>("by", "Or how far it goes"),
         field<&JumpAction::height>("height", "Of each jump above the straight way, up on screen").required(),
         field<&JumpAction::jumps>("jumps", "How many there are").at_least(0)});
    return table;
  }
};

struct BezierAction final : GoalAction<BezierAction, Property::position> {
  std::optional<Lengths> to;
  std::optional<Lengths> by;
  std::array<Lengths, 2> controls{};

  Formula formula(Coordinates /*coordinates*/) const override {
    const Goal first{packed(controls[0]), goal.is_relative};
    const Goal second{packed(controls[1]), goal.is_relative};
    return [first, second, last = goal](const Components& start, Progress now) {
      std::array points{start, first.from(start), second.from(start), last.from(start)};
      for (std::size_t left = points.size() - 1; left > 0; --left) {
        for (std::size_t i = 0; i < left; ++i) points[i] = mix(points[i], points[i + 1], now.share);
      }
      return points[0];
    };
  }

  static const spec::FieldTable<BezierAction>& table() {
    static const spec::FieldTable<BezierAction> table(
        "bezier action", "Changes `position` along a cubic Bézier curve.",
        {field<&BezierAction::to>("to", "Where it ends"), field<&BezierAction::by>("by", "Or how far it goes"),
         field<&BezierAction::controls>("controls", "Two points: in the parent with `to`, from the start with `by`")
             .required()});
    return table;
  }
};

struct SplineAction final : ActionOn<Property::position> {
  std::vector<Lengths> points;
  double tension = 0;
  bool relative = false;

  Formula formula(Coordinates /*coordinates*/) const override {
    // A spline is linear in its points, so pixels and shares each have their own.
    std::vector<Vec2> pixels;
    std::vector<Vec2> shares;
    for (const auto& [x, y] : points) {
      pixels.push_back({x.pixels, y.pixels});
      shares.push_back({x.share, y.share});
    }
    return [pixels, shares, tension = tension, relative = relative](const Components& start, Progress now) {
      if (pixels.empty()) return start;
      const double along = now.share * static_cast<double>(pixels.size() - 1);
      const Vec2 pixel = spline_point(pixels, tension, false, along);
      const Vec2 share = spline_point(shares, tension, false, along);
      return Goal{packed(Lengths{{{pixel.x, share.x}, {pixel.y, share.y}}}), relative}.from(start);
    };
  }

  static const spec::FieldTable<SplineAction>& table() {
    static const spec::FieldTable<SplineAction> table(
        "spline action", "Changes `position` along a cardinal spline, taking the same time between each two points.",
        {field<&SplineAction::points>("points", "It goes to the first at once").required().min_items(2),
         field<&SplineAction::tension>("tension", "0 is Catmull-Rom's curve, 0.5 is Cocos2D's, 1 is straight lines"),
         field<&SplineAction::relative>("relative", "Counts the points from where the node is when it starts")});
    return table;
  }
};

template <bool visible>
struct VisibilityAction final : ActionOn<Property::visible> {
  Formula formula(Coordinates /*coordinates*/) const override {
    return [](const Components& /*start*/, Progress /*now*/) { return packed(visible); };
  }

  static const spec::FieldTable<VisibilityAction>& table() {
    static const spec::FieldTable<VisibilityAction> table(
        visible ? "show action" : "hide action",
        visible ? "Makes `visible` true as it starts." : "Makes `visible` false as it starts.", {});
    return table;
  }
};

struct BlinkAction final : ActionOn<Property::visible> {
  int times = 1;

  Formula formula(Coordinates /*coordinates*/) const override {
    return [times = times](const Components& start, Progress now) {
      constexpr double rounding = 1e-7;
      const double blinks = now.share * times;
      const double phase = blinks - std::floor(blinks + rounding);
      return now.is_over ? start : packed(phase > 0.5 + rounding);
    };
  }

  static const spec::FieldTable<BlinkAction>& table() {
    static const spec::FieldTable<BlinkAction> table(
        "blink action", "Hides the node for the first half of each blink, and leaves `visible` as it found it.",
        {field<&BlinkAction::times>("times", "How many blinks there are").at_least(1)});
    return table;
  }
};

}  // namespace

std::vector<ActionKind> simple_action_kinds() {
  return {ActionKind::of<MoveAction>("move"),
          ActionKind::of<RotateAction>("rotate"),
          ActionKind::of<ScaleAction>("scale"),
          ActionKind::of<SkewAction>("skew"),
          ActionKind::of<FadeAction>("fade"),
          ActionKind::of<TintAction>("tint"),
          ActionKind::of<JumpAction>("jump"),
          ActionKind::of<BezierAction>("bezier"),
          ActionKind::of<SplineAction>("spline"),
          ActionKind::of<VisibilityAction<true>>("show"),
          ActionKind::of<VisibilityAction<false>>("hide"),
          ActionKind::of<BlinkAction>("blink")};
}

}  // namespace offstage::scene
