#include "scene/actions/flipbook.hpp"

#include <algorithm>
#include <cmath>

#include "assets/atlas.hpp"
#include "base/limits.hpp"
#include "base/spelling.hpp"
#include "scene/actions/action_binder.hpp"

namespace offstage {
namespace {

/// Names, or one pattern.
struct FrameChoice {
  std::vector<spec::Value> names;
  bool is_pattern = false;
};

}  // namespace

template <>
struct spec::Codec<FrameChoice> {
  static void read(Reader& reader, const Value& value, const Range& /*range*/, FrameChoice& result) {
    result.is_pattern = value.is_string();
    if (result.is_pattern) return result.names.push_back(value);
    if (!value.is_array())
      return reader.fail_expecting(value, R"(a list of frames' names, or a pattern such as "run*")");
    if (value.items().empty()) reader.fail(value, "the list of frames is empty");
    for (const Value& name : value.items()) {
      if (name.is_string()) {
        result.names.push_back(name);
      } else {
        reader.fail_expecting(name, "a frame's name");
      }
    }
  }
  static Form form(Schema& schema, const Range& /*range*/) {
    return either(Codec<std::vector<std::string>>::form(schema, {.fewest_items = 1}),
                  Codec<std::string>::form(schema, {}));
  }
};

namespace scene {
namespace {

struct AnimateAction final : Action {
  FrameChoice frames;
  double fps = 1;

  void finish(spec::Reader& reader, const spec::Value& value, bool /*is_sound*/) override {
    if (const spec::Value* written = value.find("duration"))
      reader.fail(*written, R"(an animate takes no "duration": its "frames" and "fps" decide how long it lasts)");
    duration = static_cast<double>(frames.names.size()) / fps;
    if (duration > limits::magnitude) {
      reader.fail(value.place_of("fps"), "it would last more than the limit of {} seconds", limits::magnitude);
      duration = fps = 1;
    }
  }

  void check_frames(spec::Reader& reader, const assets::Atlas* atlas) const override {
    if (atlas == nullptr) return reader.fail_at(offset, R"(an animate needs a sprite or mesh with an "atlas")");
    for (const spec::Value& name : frames.names) {
      const std::string& text = name.string();
      if (frames.is_pattern ? !atlas->matching(text).empty() : atlas->find(text) != nullptr) continue;
      if (!frames.is_pattern && text.find('*') != std::string::npos) {
        reader.fail(name, "the atlas has no frame {}; write a pattern alone, not in a list", in_quotes(text));
      } else {
        reader.fail(name, "the atlas has no frame {}{}{}", frames.is_pattern ? "that matches " : "", in_quotes(text),
                    reader.hints().hint(text, atlas->frames().size(), [&] { return atlas->hint_for(text); }));
      }
    }
  }

  /// Places among the atlas's frames.
  std::vector<int> places_in(const assets::Atlas& atlas) const {
    std::vector<int> places;
    for (const spec::Value& name : frames.names) {
      for (const assets::AtlasFrame* frame :
           frames.is_pattern ? atlas.matching(name.string()) : std::vector{atlas.find(name.string())}) {
        if (frame != nullptr) places.push_back(static_cast<int>(frame - atlas.frames().data()));
      }
    }
    return places;
  }

  animation::Script script(Property property, const Actor& actor) const override {
    const std::vector<int> places = actor.atlas != nullptr ? places_in(*actor.atlas) : std::vector<int>();
    if (places.empty()) return {duration, {}};
    const auto count = static_cast<double>(places.size());
    if (property != Property::frame) return {count / fps, {}};
    return simple(count / fps, ease, [places, count](const animation::Components& /*start*/, animation::Progress now) {
      constexpr double rounding = 1e-7;
      // Unlike a clamp, these leave no NaN to be an index.
      const double shown = std::fmin(std::fmax(std::floor(now.share * count + rounding), 0.0), count - 1);
      return animation::Packing<int>::pack(places[static_cast<std::size_t>(shown)]);
    });
  }

  const Action* first_on(Property property) const override { return property == Property::frame ? this : nullptr; }

  static const spec::FieldTable<AnimateAction>& table() {
    static const spec::FieldTable<AnimateAction> table(
        "animate action", "Shows frames of the node's `atlas` in turn, and leaves the last. It lasts frames ÷ `fps`.",
        {spec::field<&AnimateAction::frames>(
             "frames", "Their names, or one pattern in which `*` is any text. A pattern puts 2 before 10")
             .required(),
         spec::field<&AnimateAction::fps>("fps", "How many are shown in a second")
             .required()
             .above(0)
             .up_to_limit(limits::fps)});
    return table;
  }
};

}  // namespace

ActionKind animate_action_kind() { return ActionKind::of<AnimateAction>("animate"); }

const assets::Atlas* atlas_of(const Content* content) {
  const auto* framed = dynamic_cast<const FramedContent*>(content);
  return framed != nullptr ? framed->flipbook().atlas.get() : nullptr;
}

void bind_frames(spec::Reader& reader, const Actions& actions, std::span<const spec::Value* const> layers,
                 Coordinates coordinates, Content& content) {
  auto* framed = dynamic_cast<FramedContent*>(&content);
  const assets::Atlas* atlas = atlas_of(framed);
  // An atlas that could not be read has had its error.
  if (atlas == nullptr && framed != nullptr && framed->flipbook().is_named) return;
  for (const auto& action : actions) action->check_frames(reader, atlas);
  if (framed == nullptr || atlas == nullptr) return;
  const spec::Range places{.min = 0, .max = static_cast<double>(atlas->frames().size() - 1)};
  ActionBinder(reader, actions, layers, {coordinates, atlas}).bind(Property::frame, framed->flipbook().frame, places);
}

}  // namespace scene
}  // namespace offstage
