#include "animation/animated.hpp"

#include <algorithm>
#include <utility>

#include "animation/keyframes.hpp"
#include "animation/random_track.hpp"
#include "animation/written_track.hpp"
#include "base/digest.hpp"
#include "base/limits.hpp"
#include "base/strings/spelling.hpp"
#include "spec/field_table.hpp"
#include "spec/json.hpp"

namespace offstage::animation {
namespace {

using spec::field;
using spec::Unread;
using spec::Value;

struct WrittenKey {
  double time = 0;
  Unread value;
  Easing ease;

  static const spec::FieldTable<WrittenKey>& table() {
    static const spec::FieldTable<WrittenKey> table(
        "Key", "A value at a time.",
        {field<&WrittenKey::time>("time", "Seconds, no less than the key's before it").required().at_least(0),
         field<&WrittenKey::value>("value", "Of the property's own type").required(),
         field<&WrittenKey::ease>("ease", "Shapes the way to this key. A boolean always steps")});
    return table;
  }
};

struct WrittenKeys {
  std::vector<WrittenKey> keys;
  bool loop = false;

  static const spec::FieldTable<WrittenKeys>& table() {
    static const spec::FieldTable<WrittenKeys> table(
        "Keys",
        "May stand for any number, vector, colour or boolean of a node or pass, for one element of a vector, or for a "
        "whole list of numbers or of a shape's points.",
        {field<&WrittenKeys::keys>("keys", "The values that it passes through. The ends hold").required().min_items(1),
         field<&WrittenKeys::loop>("loop", "Repeats everything from time 0 to the last key")});
    return table;
  }
};

std::shared_ptr<const Track> read_keys(spec::Reader& reader, const Value& value, const spec::Range& range,
                                       const Animatable& type) {
  const std::size_t failures = reader.failures();
  WrittenKeys written;
  spec::read(reader, value, written);
  const bool times_are_sound = reader.failures() == failures;

  std::vector<Key> keys;
  for (std::size_t i = 0; i < written.keys.size(); ++i) {
    const WrittenKey& key = written.keys[i];
    if (key.value.value == nullptr) continue;
    if (times_are_sound && i > 0 && key.time < keys.back().time) {
      reader.fail(value.place_of("keys").items()[i].place_of("time"), "keys are out of order: time {} comes after {}",
                  key.time, keys.back().time);
    }
    keys.push_back({key.time, type.read(reader, *key.value.value, range), type.jumps ? Easing::step() : key.ease});
  }
  if (reader.failures() != failures) return nullptr;
  return std::make_shared<Keyframes>(std::move(keys), written.loop);
}

struct WrittenRandom {
  std::array<Unread, 2> random;
  std::optional<std::int64_t> every;

  static const spec::FieldTable<WrittenRandom>& table() {
    static const spec::FieldTable<WrittenRandom> table(
        "Random",
        "May stand wherever keys may. It comes from the scene's `seed` and the node's `id`, or without one its place.",
        {field<&WrittenRandom::random>("random", "`[low, high]`, of the property's type. Each component is drawn alone")
             .required(),
         field<&WrittenRandom::every>("every", "Draws anew in frames that are multiples of this. Without it, once")
             .at_least(1)});
    return table;
  }
};

/// Also when its key is misspelt or missing, so that the hint is the right one.
bool is_meant_as_random(const Value& value) {
  if (value.find("keys") != nullptr) return false;
  return std::ranges::any_of(value.members(), [](const spec::Member& member) {
    constexpr auto keys = spec::names("random", "every");
    return std::ranges::count(keys, member.key) > 0 || !nearest_names(member.key, keys).empty();
  });
}

std::shared_ptr<const Track> read_random(spec::Reader& reader, const Value& value, const spec::Range& range,
                                         const Animatable& type) {
  const std::size_t failures = reader.failures();
  WrittenRandom written;
  spec::read(reader, value, written);
  const Value* low = written.random[0].value;
  const Value* high = written.random[1].value;
  if (low == nullptr || high == nullptr) return nullptr;

  const Animatable* component = &type;
  while (component->element != nullptr) component = component->element;
  const RandomTrack::Rules rules{.low = type.read(reader, *low, range),
                                 .high = type.read(reader, *high, range),
                                 .width = type.width,
                                 // A scale between two numbers is one number, and keeps the node's shape.
                                 .together = low->is_number() && high->is_number() ? type.width : component->width,
                                 .whole = component->jumps || component == &animatable<int>(),
                                 .every = written.every,
                                 .seed = reader.seed()};
  if (reader.failures() != failures) return nullptr;
  return std::make_shared<RandomTrack>(rules);
}

/// A list whose elements each have a track.
class ElementTracks final : public Track {
 public:
  ElementTracks(std::vector<std::shared_ptr<const Track>> tracks, std::size_t step)
      : tracks_(std::move(tracks)), step_(step) {}

  Components at(const Instant& when) const override { return gather(&Track::at, when); }
  Components integral(const Instant& when) const override { return gather(&Track::integral, when); }

 private:
  Components gather(Components (Track::*ask)(const Instant&) const, const Instant& when) const {
    Components whole{};
    for (std::size_t i = 0; i < tracks_.size(); ++i)
      std::copy_n((*tracks_[i].*ask)(when).begin(), step_, &whole[i * step_]);
    return whole;
  }

  std::vector<std::shared_ptr<const Track>> tracks_;
  std::size_t step_;
};

std::shared_ptr<const Track> read_elements(spec::Reader& reader, const Value& list, const spec::Range& range,
                                           const Animatable& type) {
  if (type.element == nullptr) {
    type.read(reader, list, range);  // Fails, saying what the type takes.
    return nullptr;
  }
  const std::size_t count = type.width / type.element->width;
  if (!spec::expect_list(reader, list, count, count)) return nullptr;

  const std::size_t failures = reader.failures();
  const spec::Range& element_range = type.element_range != nullptr ? *type.element_range : range;
  const Seed seed = reader.seed();
  std::vector<std::shared_ptr<const Track>> tracks;
  for (const Value& item : list.items()) {
    const spec::Reader::Scope scope(reader, seed.with(tracks.size()));
    if (item.is_object()) {
      tracks.push_back(read_track(reader, item, element_range, *type.element));
    } else {
      const Key constant{.value = type.element->read(reader, item, element_range)};
      tracks.push_back(std::make_shared<Keyframes>(std::vector{constant}, false));
    }
  }
  if (reader.failures() != failures) return nullptr;
  return std::make_shared<ElementTracks>(std::move(tracks), type.element->width);
}

Value with_property(std::string_view key, Value schema) {
  return Value::object({{"properties", Value::object({{std::string(key), std::move(schema)}})}});
}

/// `constant`, or a track of such values.
Value or_track(spec::Schema& schema, const Value& constant) {
  const Value of_keys = with_property("keys", Value::object({{"items", with_property("value", constant)}}));
  const Value keys = Value::object({{"allOf", Value::array({WrittenKeys::table().form(schema).schema, of_keys})}});
  const Value of_ends = with_property("random", Value::object({{"items", constant}}));
  const Value random = Value::object({{"allOf", Value::array({WrittenRandom::table().form(schema).schema, of_ends})}});
  return Value::object({{"anyOf", Value::array({constant, keys, random})}});
}

/// `constant`, with a track allowed for each element of any list in it.
Value with_element_tracks(spec::Schema& schema, Value constant) {
  if (const Value* items = constant.find("items")) constant.set("items", or_track(schema, *items));
  if (const Value* choices = constant.find("anyOf")) {
    Value widened = Value::array();
    for (const Value& choice : choices->items()) widened.push(with_element_tracks(schema, choice));
    constant.set("anyOf", std::move(widened));
  }
  return constant;
}

}  // namespace

bool is_animation(const Value& value) {
  // Any other object is a constant in the wrong form, and the constant's error says what the right one is.
  const auto is_animation_key = [](const spec::Member& member) {
    return !nearest_names(member.key, spec::names("keys", "loop", "random", "every", "time", "value")).empty();
  };
  return std::ranges::any_of(value.members(), is_animation_key) ||
         std::ranges::any_of(value.items(), &Value::is_object);
}

std::shared_ptr<const Track> read_track(spec::Reader& reader, const Value& value, const spec::Range& range,
                                        const Animatable& type) {
  if (value.is_array()) return read_elements(reader, value, range, type);
  if (is_meant_as_random(value)) return read_random(reader, value, range, type);
  return read_keys(reader, value, range, type);
}

void read_animated_list(spec::Reader& reader, const Value& value, std::size_t min, std::size_t max,
                        const std::function<void(const Value& list)>& read) {
  if (!value.is_object() || !is_animation(value)) {
    if (spec::expect_list(reader, value, min, max)) read(value);
    return;
  }
  const std::size_t failures = reader.failures();
  std::size_t lists = 0;
  // With a number in place of each list, what is wrong with the track itself is found once, and not for each item.
  const Value bare_track = with_values(value, [&](const Value& list) {
    if (spec::expect_list(reader, list, min, max)) min = max = list.items().size();
    ++lists;
    return Value(0);
  });
  read_track(reader, bare_track, {}, animatable<double>());
  if (reader.failures() != failures) return;
  constexpr std::size_t values_in_key = 4;
  if (const std::size_t values = min * (lists + 1) * values_in_key; std::cmp_greater(values, limits::values)) {
    return reader.fail(value, "{} values once expanded is over the limit of {}", values, limits::values);
  }

  Value tracks = Value::array();
  for (std::size_t i = 0; i < min; ++i)
    tracks.push(with_values(value, [i](const Value& list) { return list.items()[i]; }));
  read(tracks);
}

spec::Form animated_form(spec::Schema& schema, const spec::Form& constant) {
  // Many fields take the same thing, so they share a definition, named for its content.
  const std::string name = "animated_" + Digest::of(as_bytes(spec::write_json(constant.schema))).hex().substr(0, 8);
  const Value reference = schema.define(name, [&] {
    Value whole = or_track(schema, constant.schema);
    Value choices = *whole.find("anyOf");
    return whole.set("anyOf", choices.push(with_element_tracks(schema, constant.schema)));
  });
  return {reference, constant.words};
}

}  // namespace offstage::animation
