#include "data/convert.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>

#include "base/strings/spelling.hpp"
#include "base/strings/unicode.hpp"
#include "data/sources.hpp"
#include "spec/json.hpp"

namespace offstage::data {
namespace {

using Kind = Datum::Kind;
constexpr std::size_t nowhere = std::string_view::npos;

bool all_digits(std::string_view text) { return !text.empty() && text.find_first_not_of("0123456789") == nowhere; }

std::string_view unsigned_part(std::string_view text) {
  return text.substr(text.starts_with('-') || text.starts_with('+') ? 1 : 0);
}

/// `1,234` or `12.345.678`
bool is_grouped_by(std::string_view digits, char mark) {
  const std::size_t first = digits.find(mark);
  if (first > 3 || digits.starts_with('0') || !all_digits(digits.substr(0, first))) return false;
  for (std::size_t at = first; at < digits.size(); at += 4) {
    if (digits[at] != mark || at + 4 > digits.size() || !all_digits(digits.substr(at + 1, 3))) return false;
  }
  return true;
}

/// With ASCII for full-width characters and the minus sign, and a space for what only ever parts thousands.
std::string in_plain_characters(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    char32_t letter = take_code_point(text);
    if (letter >= U'！' && letter <= U'～') letter -= U'！' - U'!';
    if (letter == U'\u2212') letter = U'-';
    append_utf8(plain, std::u32string_view(U"\u00A0\u202F\u2009'’").find(letter) != nowhere ? U' ' : letter);
  }
  return std::string(trimmed(plain));
}

/// With no marks between thousands, and a point for the decimal mark.
std::string with_plain_marks(std::string text, DecimalMarks marks) {
  const std::string_view digits = unsigned_part(text);
  const std::size_t last = digits.find_last_of(".,");
  if (last == nowhere) return text;
  const char mark = digits[last];
  const char other = mark == '.' ? ',' : '.';
  if (is_grouped_by(digits, mark)) {
    std::string whole = text;
    std::erase(whole, mark);
    if (digits.find(mark) != last) return whole;
    if (!(mark == '.' ? marks.point : marks.comma)) {
      std::string fraction = text;
      std::ranges::replace(fraction, mark, '.');
      throw bad_input("{} is ambiguous, since its {} may be decimal or part thousands; write {} or {}0",
                      in_quotes(text), mark == '.' ? "point" : "comma", whole, fraction);
    }
  } else if (is_grouped_by(digits.substr(0, last), other)) {
    std::erase(text, other);
  }
  std::ranges::replace(text, ',', '.');
  return text;
}

Datum number_from(std::string_view written, DecimalMarks marks) {
  std::string text = in_plain_characters(written);
  const std::string_view magnitude = unsigned_part(text);
  if (is_grouped_by(magnitude.substr(0, magnitude.find_first_of(".,")), ' ')) std::erase(text, ' ');
  Datum datum{Kind::number, with_plain_marks(std::move(text), marks)};
  const std::string_view digits = unsigned_part(datum.text);
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), datum.number);
  const bool starts_well = digits.starts_with('.') || all_digits(digits.substr(0, 1));
  if (!starts_well || error != std::errc() || end != digits.data() + digits.size()) {
    throw bad_input("expected a number, not {}", in_quotes(written));
  }
  if (datum.text.starts_with('-')) datum.number = -datum.number;
  return datum;
}

Datum truth_from(std::string_view written) {
  // Spreadsheets write these in their user's language.
  static constexpr auto words = std::to_array<std::pair<std::string_view, std::string_view>>({{"true", "false"},
                                                                                              {"yes", "no"},
                                                                                              {"y", "n"},
                                                                                              {"t", "f"},
                                                                                              {"1", "0"},
                                                                                              {"1.0", "0.0"},
                                                                                              {"on", "off"},
                                                                                              {"x", ""},
                                                                                              {"wahr", "falsch"},
                                                                                              {"vrai", "faux"},
                                                                                              {"verdadero", "falso"},
                                                                                              {"verdadeiro", "falso"},
                                                                                              {"vero", "falso"},
                                                                                              {"waar", "onwaar"},
                                                                                              {"истина", "ложь"}});
  const std::string word = folded_name(written);
  for (const auto& [yes, no] : words) {
    if (word == yes || word == no) return Datum::of_truth(word == yes);
  }
  throw bad_input("expected true or false, not {}", in_quotes(written));
}

Datum parts_from_json(std::string_view text) {
  try {
    const spec::Document document = spec::parse_json(as_bytes(text), "");
    return Datum::of(document.root, document);
  } catch (const Error& error) {
    throw bad_input("{} is {}", in_quotes(text), error.diagnostics().front().message);
  }
}

/// Nothing for text that only looks so, such as `[new]|[sale]`.
std::optional<Datum> list_if_json(std::string_view text) {
  try {
    return parts_from_json(text);
  } catch (const Error&) {
    return std::nullopt;
  }
}

/// What a list's item must be. Null where the default does not say, or mixes types.
const Datum* item_model(const Datum& list, std::size_t index) {
  const auto is_like_first = [&](const Datum& item) { return item.kind == list.items.front().kind; };
  if (std::ranges::all_of(list.items, is_like_first)) return list.items.empty() ? nullptr : &list.items.front();
  return index < list.items.size() ? &list.items[index] : nullptr;
}

Datum list_from(std::string_view text, const Datum& model, DecimalMarks marks) {
  const Datum* first = item_model(model, 0);
  const bool takes_json = first != nullptr ? first->has_parts() : text.starts_with("[{");
  if (takes_json && text.starts_with('[')) return convert(parts_from_json(text), model, marks);
  if (text.starts_with('[') && text.ends_with(']')) {
    if (std::optional<Datum> parsed = list_if_json(text)) return convert(std::move(*parsed), model, marks);
  }
  Datum list{.kind = Kind::array};
  while (!text.empty()) {
    const std::size_t end = std::min(text.find('|'), text.size());
    const Datum* item = item_model(model, list.items.size());
    // To pass over a gap among numbers would put the later ones in the wrong places.
    const bool is_number = item != nullptr && item->kind == Kind::number;
    if (const std::string_view part = trimmed(text.substr(0, end)); !part.empty() || is_number) {
      list.items.push_back(item != nullptr ? convert(Datum::of_text(part), *item, marks) : Datum::of_text(part));
    }
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return list;
}

const Datum* part_model(const Datum& value, std::size_t index, const Datum& model) {
  if (value.kind != model.kind) return nullptr;
  if (value.kind == Kind::array) return item_model(model, index);
  const Datum* const same = model.find(value.keys[index]);
  return same != nullptr ? same : member_like(value.keys[index], model, value);
}

bool is_number_or_truth(const Datum& datum) { return datum.kind == Kind::number || datum.kind == Kind::boolean; }

/// JSON may hold numbers and booleans as text, at any depth. Other text stays, since `"50%"` can stand for a number.
Datum with_quoted_parts_read(Datum value, const Datum& model, DecimalMarks marks) {
  // A table of translations has thousands of keys, of which few if any want more than text.
  std::vector<std::string_view> typed_keys;
  for (std::size_t i = 0; i < model.keys.size(); ++i) {
    if (model.items[i].kind != Kind::string) typed_keys.emplace_back(model.keys[i]);
  }
  const KeyMatcher typed(typed_keys);
  for (std::size_t i = 0; i < value.items.size(); ++i) {
    Datum& part = value.items[i];
    if (!part.has_parts() && part.kind != Kind::string) continue;
    if (value.kind == Kind::object && !typed.name_for(value.keys[i])) continue;
    const Datum* const wanted = part_model(value, i, model);
    if (wanted == nullptr) continue;
    if (part.has_parts()) {
      part = with_quoted_parts_read(std::move(part), *wanted, marks);
    } else if (is_number_or_truth(*wanted) && part.is_true()) {
      try {
        part = convert(part, *wanted, marks);
      } catch (const Error&) {
        continue;
      }
    }
  }
  return value;
}

/// The items of a list of numbers or booleans must all be such.
Datum with_typed_items(Datum value, const Datum& model, DecimalMarks marks) {
  const Datum* item = value.kind == Kind::array ? item_model(model, 0) : nullptr;
  if (item == nullptr || item != item_model(model, 1) || !is_number_or_truth(*item))
    return with_quoted_parts_read(std::move(value), model, marks);
  for (Datum& each : value.items) each = convert(std::move(each), *item, marks);
  return value;
}

}  // namespace

Datum convert(Datum given, const Datum& model, DecimalMarks marks) {
  const Kind wanted = model.kind == Kind::null ? Kind::string : model.kind;
  if (given.kind == wanted) return given.has_parts() ? with_typed_items(std::move(given), model, marks) : given;
  const std::string_view text = trimmed(given.text);
  if (!given.has_parts() && given.kind != Kind::null) {
    if (wanted == Kind::string) return Datum::of_text(given.text);
    if (wanted == Kind::number) return number_from(text, marks);
    if (wanted == Kind::boolean) return truth_from(text);
    if (wanted == Kind::array) return list_from(text, model, marks);
    if (text.starts_with('{')) return convert(parts_from_json(text), model, marks);
  }
  constexpr std::array<std::string_view, 6> kinds{"", "true or false", "a number", "text", "a list", "a JSON object"};
  throw bad_input("expected {}, not {}", kinds[static_cast<std::size_t>(wanted)], given.describe());
}

Datum with_typed_parts(Datum value, const Datum& model) {
  for (std::size_t i = 0; i < value.items.size(); ++i) {
    Datum& part = value.items[i];
    const Datum* wanted = part_model(value, i, model);
    if (wanted == nullptr || part.kind == Kind::null) continue;
    part = with_typed_parts(convert(std::move(part), *wanted, {}), *wanted);
  }
  return value;
}

const Datum* member_like(std::string_view key, const Datum& object, const Datum& other) {
  const std::string folded = folded_name(key);
  for (std::size_t i = 0; i < object.keys.size(); ++i) {
    if (folded_name(object.keys[i]) == folded)
      return other.find(object.keys[i]) == nullptr ? &object.items[i] : nullptr;
  }
  return nullptr;
}

Datum guessed(std::string_view text) {
  if (text == "true" || text == "false") return Datum::of_truth(text == "true");
  const std::string_view digits = text.substr(text.starts_with('-') ? 1 : 0);
  const std::size_t point = digits.find('.');
  const std::string_view whole = digits.substr(0, point);
  Datum datum = Datum::of_text(text);
  if (all_digits(whole) && (whole == "0" || !whole.starts_with('0')) &&
      (point == nowhere || all_digits(digits.substr(point + 1))) &&
      std::from_chars(text.data(), text.data() + text.size(), datum.number).ec == std::errc()) {
    datum.kind = Kind::number;
  }
  return datum;
}

void note_decimal_mark(std::string_view text, DecimalMarks& shown) {
  const std::string_view digits = unsigned_part(text);
  const std::size_t last = digits.find_first_not_of("0123456789.,") == nowhere ? digits.find_last_of(".,") : nowhere;
  if (last == nowhere) return;
  const bool is_alone = digits.find(digits[last]) == last;
  // `1.234` could be either, and `31.12.2024` is no number.
  if (is_alone == is_grouped_by(digits, digits[last])) return;
  ((digits[last] == '.') == is_alone ? shown.point : shown.comma) = true;
}

}  // namespace offstage::data
