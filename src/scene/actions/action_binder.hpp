#pragma once

#include <span>

#include "animation/animated.hpp"
#include "scene/actions/action.hpp"

namespace offstage::scene {

/// Turns a node's actions into tracks on its properties.
class ActionBinder {
 public:
  /// `layers` are the objects that the node is read from, the one that overrides first.
  ActionBinder(spec::Reader& reader, const Actions& actions, std::span<const spec::Value* const> layers,
               const Actor& actor)
      : reader_(reader), actions_(actions), layers_(layers), actor_(actor) {}

  /// If any action changes `property`, what `member` holds becomes the value that they start from.
  template <class T>
  void bind(Property property, Animated<T>& member, const spec::Range& range = {}) const {
    const Start start = [member](const Instant& when) { return animation::Packing<T>::pack(member.at(when)); };
    if (auto made = track(property, start)) member = Animated<T>(animation::Motion{std::move(made), range});
  }

 private:
  /// It may be random, and so depend on the scene's seed.
  using Start = std::function<animation::Components(const Instant&)>;
  class ActionTrack;

  /// Null if no action changes `property`, or if that fails.
  std::shared_ptr<const animation::Track> track(Property property, const Start& start) const;
  /// The key that makes the property's own value change with time, or nothing.
  std::string_view rival_of(std::string_view property) const;

  spec::Reader& reader_;
  const Actions& actions_;
  std::span<const spec::Value* const> layers_;
  Actor actor_;
};

}  // namespace offstage::scene
