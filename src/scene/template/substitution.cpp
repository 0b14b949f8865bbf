#include "scene/template/substitution.hpp"

#include "base/limits.hpp"
#include "base/strings/spelling.hpp"

namespace offstage::scene {

using data::Datum;
using spec::Value;

Substitution::Substitution(const Template& source, const data::Values& values)
    : evaluator(values, source.survey().defaults, source.formats()),
      mistakes(source.survey().mistakes),
      document_(source.document()),
      placeholders_(source.survey().placeholders) {}

Value Substitution::substitute(const Value& string, bool as_text) {
  if (const Piece* lone = placeholders_.lone_in(string)) {
    const std::optional<Operand> found = value_of(*lone, string);
    if (!found) return string;
    const Datum& datum = *found->value;
    count_datum(datum, string);
    if (only_counting) return {};
    const spec::Offset place = found->place.value_or(string.offset());
    if (!as_text || datum.has_parts() || datum.kind == Datum::Kind::string) return datum.to_value(place);
    return Datum::of_text(datum.text).to_value(place);
  }
  Datum joined{.kind = Datum::Kind::string, .home = string.home()};
  return join(string, only_counting ? nullptr : &joined.text) ? joined.to_value(string.offset()) : string;
}

std::optional<Operand> Substitution::value_of(const Piece& piece, const Value& string, Gaps gaps) {
  try {
    evaluator.home = string.home();
    Operand found = evaluator.evaluate(*piece.placeholder);
    return gaps == Gaps::fail ? evaluator.required(std::move(found)) : std::move(found);
  } catch (const Mistake& mistake) {
    mistakes.insert(mistake_in(string, piece, mistake));
    if (mistake.is_past_limit) give_up();
    return std::nullopt;
  }
}

std::optional<Operand> Substitution::evaluate(const Value& written) {
  if (const Piece* lone = placeholders_.lone_in(written)) return value_of(*lone, written);
  count_value(written);
  if (!holds_braces(written) && !written.is_array() && !written.is_object()) {
    if (written.is_string()) count_bytes(written.string().size(), written);
    return Operand::owning(Datum::of(written, document_));
  }
  Datum datum{.kind = written.kind(), .home = written.home()};
  bool is_sound = !written.is_string() || join(written, &datum.text);
  const auto add = [&](const Value& part) {
    const std::optional<Operand> found = evaluate(part);
    is_sound = is_sound && found;
    if (found && placeholders_.lone_in(part) != nullptr) count_datum(*found->value, part, sizeof(Datum));
    if (found) datum.items.push_back(*found->value);
  };
  for (const Value& item : written.items()) add(item);
  for (const spec::Member& member : written.members()) {
    datum.keys.push_back(member.key);
    add(member.value);
  }
  return is_sound ? std::optional(Operand::owning(std::move(datum))) : std::nullopt;
}

std::string Substitution::text_of(const Value& written) {
  if (written.is_string() && !holds_braces(written)) return written.string();
  const std::optional<Operand> found = evaluate(written);
  if (found) count_bytes(found->value->text.size(), written);
  return found ? found->value->text : "";
}

std::optional<bool> Substitution::truth_of(const Value& condition) {
  std::optional<Operand> found;
  if (const Piece* lone = placeholders_.lone_in(condition)) {
    found = value_of(*lone, condition, Gaps::pass);
  } else if (!condition.is_string() || condition.string().empty()) {
    found = evaluate(condition);
  } else {
    fail(condition, R"(expected true, false or one placeholder such as "{{sale}}", not )" + condition.describe());
  }
  return found ? std::optional(found->is_true()) : std::nullopt;
}

bool Substitution::join(const Value& string, std::string* text) {
  bool sound = true;
  for (const Piece& piece : placeholders_.pieces_of(string)) {
    std::string_view part = piece.text;
    const std::optional<Operand> found = piece.placeholder != nullptr ? value_of(piece, string) : std::nullopt;
    if (piece.placeholder != nullptr) {
      const Datum* datum = found ? found->value.get() : nullptr;
      if (datum != nullptr && datum->has_parts()) {
        const std::string message = fmt::format(
            R"({} is {}, which cannot be part of a string; name one of its parts after a dot, join it, or repeat the )"
            R"(node with "each")",
            in_quotes(part), datum->describe());
        mistakes.insert(mistake_in(string, piece, {0, message}));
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

void Substitution::give_up() const { throw Error(Fault::input, locate(mistakes, document_)); }

void Substitution::refuse(const Value& place, std::string message) {
  fail(place, std::move(message));
  give_up();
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

void Substitution::count_datum(const Datum& datum, const Value& place, std::size_t bytes_a_part) {
  count_value(place);
  count_bytes(datum.text.size() + bytes_a_part, place);
  for (const std::string& key : datum.keys) count_bytes(key.size(), place);
  for (const Datum& item : datum.items) count_datum(item, place, bytes_a_part);
}

}  // namespace offstage::scene
