#include "scene/actions/flipbook.hpp"

#include <algorithm>
#include <cmath>

#include "assets/atlas.hpp"
#include "base/limits.hpp"
#include "base/strings/spelling.hpp"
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
    return either(Codec<std::vector<std::string>>::form(schema, {.min_items = 1}),
                  Codec<std::string>::form(schema, {}));
  }
};

namespace scene {
namespace {

/// Frames in turn.
struct FrameSequence {
  std::vector<int> places;   ///< Among the atlas's frames.
  std::vector<double> ends;  ///< Of each, in ticks from the start.
  double ticks_a_second = 1;

  void add(int place, double ticks) {
    places.push_back(place);
    ends.push_back(ticks + (ends.empty() ? 0 : ends.back()));
  }
  double seconds() const { return ends.back() / ticks_a_second; }
  int place_at(double share) const {
    const double rounding = 1e-7 / static_cast<double>(ends.size());
    const auto shown = std::upper_bound(ends.begin(), ends.end() - 1, (share + rounding) * ends.back());
    return places[static_cast<std::size_t>(shown - ends.begin())];
  }
};

struct AnimateAction final : Action {
  FrameChoice frames;
  std::optional<double> fps;
  std::optional<std::string> tag;
  std::optional<spec::Offset> tag_offset;  ///< Of a tag that is a string.

  void finish(spec::Reader& reader, const spec::Value& value, bool /*is_sound*/) override {
    if (const spec::Value* written = value.find("duration"))
      reader.fail(*written, R"(an animate takes no "duration": its "frames" and "fps" decide how long it lasts)");
    for (const std::string_view key : {"frames", "fps"}) {
      const spec::Value* written = value.find(key);
      if (tag && written != nullptr)
        reader.fail(*written, R"(give "tag" or "{}", not both: a tag has its own frames and times)", key);
      if (!tag && written == nullptr) reader.fail(value, R"(an animate needs "{}", or else a "tag")", key);
    }
    if (tag && value.place_of("tag").is_string()) tag_offset = value.place_of("tag").offset();
    if (!fps || *fps <= 0) fps = 1;
    duration = tag ? 1 : static_cast<double>(frames.names.size()) / *fps;
    if (duration > limits::magnitude) {
      reader.fail(value.place_of("fps"), "it would last more than the limit of {} seconds", limits::magnitude);
      duration = 1;
      fps = 1;
    }
  }

  void check_frames(spec::Reader& reader, const assets::Atlas* atlas) const override {
    if (atlas == nullptr)
      return reader.fail_at(offset, R"(an animate needs a sprite, mesh or emitter with an "atlas")");
    if (tag && tag_offset) check_tag(reader, *atlas, *tag, *tag_offset);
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

  static void check_tag(spec::Reader& reader, const assets::Atlas& atlas, const std::string& name, spec::Offset place) {
    if (const assets::AtlasTag* found = atlas.find_tag(name); found == nullptr) {
      reader.fail_at(
          place, fmt::format("the atlas has no tag {}{}", in_quotes(name),
                             reader.hints().hint(name, atlas.tags().size(), [&] { return atlas.hint_for_tag(name); })));
    } else if (!found->flaw.empty()) {
      reader.fail_at(place, found->flaw);
    }
  }

  FrameSequence sequence_in(const assets::Atlas& atlas) const {
    FrameSequence sequence{.ticks_a_second = tag ? 1000 : fps.value_or(1)};
    if (const assets::AtlasTag* found = tag ? atlas.find_tag(*tag) : nullptr; found != nullptr && found->flaw.empty()) {
      for (const int place : found->round()) sequence.add(place, atlas.frames()[place].milliseconds);
    }
    for (const spec::Value& name : frames.names) {
      for (const assets::AtlasFrame* frame :
           frames.is_pattern ? atlas.matching(name.string()) : std::vector{atlas.find(name.string())}) {
        if (frame != nullptr) sequence.add(static_cast<int>(frame - atlas.frames().data()), 1);
      }
    }
    return sequence;
  }

  animation::Script script(Property property, const Actor& actor) const override {
    const FrameSequence sequence = actor.atlas != nullptr ? sequence_in(*actor.atlas) : FrameSequence();
    if (sequence.places.empty()) return {duration, {}};
    if (property != Property::frame) return {sequence.seconds(), {}};
    return simple(sequence.seconds(), ease,
                  [sequence](const animation::Components& /*start*/, animation::Progress now) {
                    return animation::Packing<int>::pack(sequence.place_at(now.share));
                  });
  }

  const Action* first_on(Property property) const override { return property == Property::frame ? this : nullptr; }

  static const spec::FieldTable<AnimateAction>& table() {
    static const spec::FieldTable<AnimateAction> table(
        "animate action",
        "Shows frames of the node's `atlas` in turn, and leaves the last. It takes `frames` and `fps`, or a `tag`.",
        {spec::field<&AnimateAction::frames>(
             "frames", "Their names, or one pattern in which `*` is any text. A pattern puts 2 before 10"),
         spec::field<&AnimateAction::fps>("fps", "How many are shown in a second").above(0).up_to_limit(limits::fps),
         spec::field<&AnimateAction::tag>(
             "tag", "One round of an Aseprite tag, in its direction and with its frames' durations")});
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
