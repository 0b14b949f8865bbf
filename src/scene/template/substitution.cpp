#include "scene/template/substitution.hpp"

#include "base/limits.hpp"
#include "base/spelling.hpp"

namespace offstage::scene {

using data::Datum;
using spec::Value;

void Substitution::check(const Value& string) {
  for (std::string_view rest = string.string(); !rest.empty();) {
    const auto [kind, text] = take_piece(rest);
    if (kind == Piece::Kind::unclosed) fail(string, "this {{ is never closed; write {{{{ for a plain {{");
    if (kind == Piece::Kind::placeholder && !bindings.may_know(text)) value_of(text, string);
  }
}

Value Substitution::substitute(const Value& string, bool as_text) {
  if (const std::string_view path = lone_placeholder(string); !path.empty()) {
    const Datum* datum = value_of(path, string);
    if (datum == nullptr) return string;
    count_datum(*datum, string);
    if (only_counting) return {};
    return (as_text && !datum->has_parts() ? Datum::of_text(datum->text) : *datum).to_value(string.offset());
  }
  Datum joined = Datum::of_text("");
  return join(string, only_counting ? nullptr : &joined.text) ? joined.to_value(string.offset()) : string;
}

const Datum* Substitution::value_of(std::string_view path, const Value& place) {
  const Bindings::Found found = bindings.find(path);
  if (found.value == nullptr) fail(place, bindings.explain(path, found));
  return found.value;
}

Datum Substitution::evaluate(const Value& written) {
  if (const std::string_view path = lone_placeholder(written); !path.empty()) {
    const Datum* datum = value_of(path, written);
    if (datum != nullptr) count_datum(*datum, written);
    return datum != nullptr ? *datum : Datum{};
  }
  count_value(written);
  if (!written.is_string() && !written.is_array() && !written.is_object()) return Datum::of(written, document_);
  Datum datum{.kind = written.kind()};
  if (written.is_string()) join(written, &datum.text);
  for (const Value& item : written.items()) datum.items.push_back(evaluate(item));
  for (const spec::Member& member : written.members()) {
    datum.keys.push_back(member.key);
    datum.items.push_back(evaluate(member.value));
  }
  return datum;
}

bool Substitution::join(const Value& string, std::string* text) {
  bool sound = true;
  for (std::string_view rest = string.string(); !rest.empty();) {
    auto [kind, part] = take_piece(rest);
    if (kind == Piece::Kind::placeholder) {
      const Datum* datum = value_of(part, string);
      if (datum != nullptr && datum->has_parts()) {
        fail(string, fmt::format("{} is {}, which cannot be part of a string; name one of its parts after a dot, or "
                                 "repeat the node with \"each\"",
                                 in_quotes(part), datum->describe()));
      }
      sound = sound && datum != nullptr && !datum->has_parts();
      if (sound) part = datum->text;
      count_value(string);
    }
    count_bytes(part.size(), string);
    if (text != nullptr) *text += part;
  }
  return sound;
}

void Substitution::fail(const Value& place, std::string message) {
  errors_.insert({place.offset(), std::move(message)});
}

void Substitution::refuse(const Value& place, std::string message) {
  fail(place, std::move(message));
  throw Error(Fault::input, document_.locate(errors()));
}

void Substitution::count_value(const Value& place) {
  if (++values_ <= limits::values) return;
  refuse(place, fmt::format("once expanded, the scene has more values than the limit of {}", limits::values));
}

void Substitution::count_bytes(std::size_t bytes, const Value& place) {
  bytes_ += bytes;
  if (bytes_ <= limits::substituted_bytes) return;
  refuse(place, fmt::format("once expanded, the scene has more bytes of text than the limit of {}",
                            limits::substituted_bytes));
}

void Substitution::count_datum(const Datum& datum, const Value& place) {
  count_value(place);
  count_bytes(datum.text.size(), place);
  for (const std::string& key : datum.keys) count_bytes(key.size(), place);
  for (const Datum& item : datum.items) count_datum(item, place);
}

}  // namespace offstage::scene
