#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "animation/script.hpp"
#include "scene/coordinates.hpp"
#include "spec/field_table.hpp"

namespace offstage::assets {
class Atlas;
}

namespace offstage::scene {

/// What actions can change.
enum class Property : std::uint8_t { position, rotation, scale, skew, opacity, tint, visible, frame };

animation::Quantity quantity_of(Property property);

/// What actions need to know of their node.
struct Actor {
  Coordinates coordinates;
  const assets::Atlas* atlas = nullptr;
};

/// One item of `actions`, as it is written.
class Action {
 public:
  Action() = default;
  Action(const Action&) = delete;
  Action& operator=(const Action&) = delete;
  virtual ~Action() = default;

  /// Runs once all its keys are read. `is_sound` is false if any of them failed.
  virtual void finish(spec::Reader& /*reader*/, const spec::Value& /*value*/, bool /*is_sound*/) {}
  /// What it does to `property`, which may be nothing but to take its time.
  virtual animation::Script script(Property property, const Actor& actor) const = 0;
  /// The first action in it that changes `property`, or null.
  virtual const Action* first_on(Property property) const = 0;
  /// Fails each frame that it names and that `atlas`, which may be null, does not have.
  virtual void check_frames(spec::Reader& /*reader*/, const assets::Atlas* /*atlas*/) const {}

  std::string_view type;
  spec::Offset offset = 0;
  double duration = 0;  ///< A pattern of frames counts as one frame here. Only script() knows how many it is.
  animation::Easing ease;
};

using Actions = std::vector<std::shared_ptr<const Action>>;
using ActionKind = spec::Kind<Action>;

/// Those that hold no other actions.
std::vector<ActionKind> simple_action_kinds();
ActionKind animate_action_kind();

/// Fails the first action that follows an endless one.
void refuse_unreachable(spec::Reader& reader, const Actions& actions);
animation::Script script_in_turn(const Actions& actions, Property property, const Actor& actor);
const Action* first_on(const Actions& actions, Property property);

}  // namespace offstage::scene

/// Never null: one whose type is unknown stands as a delay.
template <>
struct offstage::spec::Codec<std::shared_ptr<const offstage::scene::Action>> {
  static void read(Reader& reader, const Value& value, const Range& range,
                   std::shared_ptr<const scene::Action>& result);
  static Form form(Schema& schema, const Range& range);
};

template <>
inline constexpr auto offstage::spec::names_of<offstage::scene::Property> =
    names("position", "rotation", "scale", "skew", "opacity", "tint", "visible", "frame");
