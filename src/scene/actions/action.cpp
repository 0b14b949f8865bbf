#include "scene/actions/action.hpp"

#include <algorithm>
#include <utility>

namespace offstage {
namespace {

/// A whole number, or "forever".
struct RepeatCount {
  double count = 1;
};

}  // namespace

template <>
struct spec::Codec<RepeatCount> {
  static constexpr auto words = names("forever");

  static void read(Reader& reader, const Value& value, const Range& range, RepeatCount& result) {
    if (value.is_number()) {
      std::int64_t count = 1;
      spec::read(reader, value, count, range);
      result.count = static_cast<double>(count);
    } else if (value.is_string() && value.string() == words[0]) {
      result.count = animation::endless;
    } else {
      reader.fail_expecting(value, "a whole number or \"forever\"");
    }
  }
  static Form form(Schema& schema, const Range& range) {
    return either(Codec<std::int64_t>::form(schema, range), choice_form(words));
  }
};

namespace scene {
namespace {

using animation::endless;
using animation::Script;
using spec::field;

std::vector<Script> scripts_of(const Actions& actions, Property property, const Actor& actor) {
  std::vector<Script> scripts;
  scripts.reserve(actions.size());
  for (const auto& action : actions) scripts.push_back(action->script(property, actor));
  return scripts;
}

double total_duration(const Actions& actions) {
  double total = 0;
  for (const auto& action : actions) total += action->duration;
  return total;
}

/// Gives an action the duration that its parts decide.
void derive_duration(spec::Reader& reader, const spec::Value& value, Action& action, double duration) {
  if (const spec::Value* written = value.find("duration")) {
    reader.fail(*written, "a {} takes no \"duration\": its actions decide how long it lasts", action.type);
  }
  if (duration == endless && !action.ease.is_linear()) {
    reader.fail(value.place_of("ease"), "this {} never ends, so \"ease\" has no time to shape; ease the actions in it",
                action.type);
  }
  action.duration = duration;
}

struct DelayAction final : Action {
  Script script(Property /*property*/, const Actor& /*actor*/) const override { return {duration, {}}; }
  const Action* first_on(Property /*property*/) const override { return nullptr; }

  static const spec::FieldTable<DelayAction>& table() {
    static const spec::FieldTable<DelayAction> table("delay action", "Does nothing for its `duration`.", {});
    return table;
  }
};

/// An action that holds others. `Derived` has them as its member `actions`, where its table can name them.
template <class Derived>
class CompoundAction : public Action {
 public:
  const Action* first_on(Property property) const final { return scene::first_on(parts(), property); }
  void check_frames(spec::Reader& reader, const assets::Atlas* atlas) const final {
    for (const auto& action : parts()) action->check_frames(reader, atlas);
  }

 private:
  friend Derived;
  CompoundAction() = default;

  const Actions& parts() const { return static_cast<const Derived&>(*this).actions; }
};

struct SequenceAction final : CompoundAction<SequenceAction> {
  Actions actions;

  void finish(spec::Reader& reader, const spec::Value& value, bool /*is_sound*/) override {
    refuse_unreachable(reader, actions);
    derive_duration(reader, value, *this, total_duration(actions));
  }
  Script script(Property property, const Actor& actor) const override {
    return eased(script_in_turn(actions, property, actor), ease, quantity_of(property));
  }

  static const spec::FieldTable<SequenceAction>& table() {
    static const spec::FieldTable<SequenceAction> table(
        "sequence action", "Lasts as long as all its actions.",
        {field<&SequenceAction::actions>("actions", "Run one after another").required()});
    return table;
  }
};

struct SpawnAction final : CompoundAction<SpawnAction> {
  Actions actions;

  void finish(spec::Reader& reader, const spec::Value& value, bool /*is_sound*/) override {
    double longest = 0;
    for (const auto& action : actions) longest = std::max(longest, action->duration);
    derive_duration(reader, value, *this, longest);
  }
  Script script(Property property, const Actor& actor) const override {
    return eased(animation::together(scripts_of(actions, property, actor)), ease, quantity_of(property));
  }

  static const spec::FieldTable<SpawnAction>& table() {
    static const spec::FieldTable<SpawnAction> table(
        "spawn action",
        "Lasts as long as its longest action. Changes of position add up; otherwise the last one that is running wins.",
        {field<&SpawnAction::actions>("actions", "Run together").required()});
    return table;
  }
};

struct RepeatAction final : CompoundAction<RepeatAction> {
  Actions actions;
  RepeatCount times;

  void finish(spec::Reader& reader, const spec::Value& value, bool is_sound) override {
    refuse_unreachable(reader, actions);
    const double period = total_duration(actions);
    if (times.count == endless && period <= animation::time_tolerance) {
      if (is_sound) reader.fail(value, R"(this repeat runs "forever" but takes no time; give an action a "duration")");
      times.count = 1;
    }
    derive_duration(reader, value, *this, animation::repeated_duration(period, times.count));
  }
  Script script(Property property, const Actor& actor) const override {
    const animation::Quantity quantity = quantity_of(property);
    return eased(repeated(script_in_turn(actions, property, actor), times.count, quantity), ease, quantity);
  }

  static const spec::FieldTable<RepeatAction>& table() {
    static const spec::FieldTable<RepeatAction> table(
        "repeat action", "Each turn starts where the last one ended, so `by` actions add up.",
        {field<&RepeatAction::actions>("actions", "Run one after another in each turn").required(),
         field<&RepeatAction::times>("times", "The number of turns").required().at_least(0)});
    return table;
  }
};

std::span<const ActionKind> action_kinds() {
  static const std::vector<ActionKind> kinds = [] {
    std::vector<ActionKind> all = simple_action_kinds();
    all.insert(all.end(),
               {animate_action_kind(), ActionKind::of<DelayAction>("delay"), ActionKind::of<SequenceAction>("sequence"),
                ActionKind::of<SpawnAction>("spawn"), ActionKind::of<RepeatAction>("repeat")});
    return all;
  }();
  return kinds;
}

/// The keys that every action takes.
struct ActionTiming {
  double duration = 0;
  animation::Easing ease;

  static const spec::FieldTable<ActionTiming>& table() {
    static const spec::FieldTable<ActionTiming> table(
        "Action",
        "An object whose `type` names one of the actions below. It starts from the value that the property has when "
        "its turn comes. All of them take these keys.",
        {field<&ActionTiming::duration>("duration", "Seconds. An action that holds others has none of its own")
             .at_least(0),
         field<&ActionTiming::ease>("ease", "Shapes its progress, or warps the time of the actions that it holds")});
    return table;
  }
};

}  // namespace

animation::Quantity quantity_of(Property property) {
  if (property == Property::position) return animation::Quantity::position;
  const bool is_angle = property == Property::rotation || property == Property::skew;
  return is_angle ? animation::Quantity::angle : animation::Quantity::other;
}

void refuse_unreachable(spec::Reader& reader, const Actions& actions) {
  for (std::size_t i = 1; i < actions.size(); ++i) {
    if (actions[i - 1]->duration != endless) continue;
    reader.fail_at(actions[i]->offset,
                   fmt::format("this action can never start, because the {} before it goes on forever; a \"spawn\" "
                               "runs actions together",
                               actions[i - 1]->type));
    return;
  }
}

Script script_in_turn(const Actions& actions, Property property, const Actor& actor) {
  return animation::in_turn(scripts_of(actions, property, actor));
}

const Action* first_on(const Actions& actions, Property property) {
  for (const auto& action : actions) {
    if (const Action* found = action->first_on(property)) return found;
  }
  return nullptr;
}

}  // namespace scene

using ActionPointer = std::shared_ptr<const scene::Action>;

void spec::Codec<ActionPointer>::read(Reader& reader, const Value& value, const Range& /*range*/,
                                      ActionPointer& result) {
  std::unique_ptr<scene::Action> action;
  if (const scene::ActionKind* kind = read_kind(reader, value, scene::action_kinds())) {
    const std::size_t failures = reader.failures();
    scene::ActionKind::Made made = kind->make();
    scene::ActionTiming timing;
    read_object(reader, value, std::array{made.target, Target(timing)}, names("type"));
    action = std::move(made.object);
    action->type = kind->name;
    action->duration = timing.duration;
    action->ease = timing.ease;
    action->finish(reader, value, reader.failures() == failures);
  } else {
    action = std::make_unique<scene::DelayAction>();
  }
  action->offset = value.offset();
  result = std::move(action);
}

spec::Form spec::Codec<ActionPointer>::form(Schema& schema, const Range& /*range*/) {
  return kinds_form(schema, scene::ActionTiming::table(), scene::action_kinds());
}

}  // namespace offstage
