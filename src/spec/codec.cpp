#include "spec/codec.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "base/strings/spelling.hpp"
#include "geometry/color_names.hpp"

namespace offstage::spec {
namespace {

/// Whether `number` is in `range`; if not, it fails `value`, which the message shows.
bool expect_in_range(Reader& reader, const Value& value, double number, const Range& range) {
  if (number > range.max && range.max_is_limit) {
    reader.fail(value, "{} is over the limit of {}", value.describe(), range.max);
  } else if (number > range.max) {
    reader.fail(value, "must be at most {}, not {}", range.max, value.describe());
  } else if (number < -limits::magnitude) {
    reader.fail(value, "{} is past the limit of {}", value.describe(), -limits::magnitude);
  } else if (number < range.min || (range.excludes_min && number == range.min)) {
    reader.fail(value, "must be {} {}, not {}", range.excludes_min ? "more than" : "at least", range.min,
                value.describe());
  } else if (range.excludes_min && range.min == 0 && number < 1 / limits::magnitude) {
    // Such a number is divided by.
    reader.fail(value, "{} is under the limit of {}", value.describe(), 1 / limits::magnitude);
  } else {
    return true;
  }
  return false;
}

std::optional<double> parse_percentage(std::string_view text) {
  text = trimmed(text);
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const std::string_view rest = text.substr(static_cast<std::size_t>(end - text.data()));
  if (error != std::errc() || trimmed(rest) != "%" || !std::isfinite(number)) return std::nullopt;
  return number / 100;
}

void read_one(Reader& reader, const Value& value, const Range& /*range*/, bool& result) {
  if (!value.is_boolean()) return reader.fail_expecting(value, "true or false");
  result = value.boolean();
}

void read_one(Reader& reader, const Value& value, const Range& range, double& result) {
  if (!value.is_number()) return reader.fail_expecting(value, "a number");
  if (expect_in_range(reader, value, value.number(), range)) result = value.number();
}

template <OneOf<int, std::int64_t> Whole>
void read_one(Reader& reader, const Value& value, Range range, Whole& result) {
  if (!value.is_number() || value.number() != std::floor(value.number())) {
    return reader.fail_expecting(value, "a whole number");
  }
  range.min = std::max(range.min, static_cast<double>(std::numeric_limits<Whole>::min()));
  range.max = std::min(range.max, static_cast<double>(std::numeric_limits<Whole>::max()));
  if (expect_in_range(reader, value, value.number(), range)) result = static_cast<Whole>(value.number());
}

void read_one(Reader& reader, const Value& value, const Range& /*range*/, std::string& result) {
  const bool has_text = value.is_string() || (value.is_data() && (value.is_number() || value.is_boolean()));
  if (!has_text) return reader.fail_expecting(value, "a string");
  result = value.is_string() ? value.string() : value.describe();
}

void read_one(Reader& reader, const Value& value, const Range& range, Vec2& result) {
  if (value.items().size() != 2) return reader.fail_expecting(value, "two numbers, [x, y]");
  read_one(reader, value.items()[0], range, result.x);
  read_one(reader, value.items()[1], range, result.y);
}

void read_one(Reader& reader, const Value& value, const Range& range, Pair& result) {
  if (value.is_array()) return read_one(reader, value, range, static_cast<Vec2&>(result));
  if (!value.is_number()) return reader.fail_expecting(value, "a number or [x, y]");
  if (expect_in_range(reader, value, value.number(), range)) result = {{value.number(), value.number()}};
}

void read_one(Reader& reader, const Value& value, const Range& range, Length& result) {
  const std::optional<double> share = value.is_string() ? parse_percentage(value.string()) : std::nullopt;
  if (!share && !value.is_number()) return reader.fail_expecting(value, "a number or a share such as \"50%\"");
  if (!expect_in_range(reader, value, share ? *share : value.number(), range)) return;
  result = share ? Length{.share = *share} : Length{.pixels = value.number()};
}

constexpr Range channel_range{.min = 0, .max = 1, .max_is_limit = false};

void read_one(Reader& reader, const Value& value, const Range& /*range*/, Color& result) {
  if (value.is_string()) {
    try {
      result = parse_color(value.string());
    } catch (const Error& error) {
      reader.fail(value, error);
    }
  } else if (value.items().size() == 3 || value.items().size() == 4) {
    if (std::ranges::any_of(value.items(), [](const Value& item) { return item.is_number() && item.number() > 1; })) {
      return reader.fail(value, R"x(a colour's numbers run from 0 to 1; for 0 to 255, write "rgb(255, 215, 0)")x");
    }
    std::array<double, 4> channels{0, 0, 0, 1};
    read_items<double>(reader, value, channel_range, channels);
    result = {channels[0], channels[1], channels[2], channels[3]};
  } else {
    reader.fail_expecting(value, R"(a colour such as "gold", "#ffd700" or [1, 0.84, 0, 1])");
  }
}

/// JSON Schema has no flag for letter case, so each letter is given in both.
std::string in_any_case(std::string_view word) {
  std::string pattern;
  for (const char letter : word) pattern += fmt::format("[{}{}]", letter, static_cast<char>(letter - 'a' + 'A'));
  return pattern;
}

Value color_text_schema() {
  std::string names = in_any_case("transparent");
  for (const NamedColor& color : named_colors) names += '|' + in_any_case(color.name);
  const std::string functions =
      fmt::format("({}|{})[aA]?|{}", in_any_case("rgb"), in_any_case("hsl"), in_any_case("oklch"));
  const std::string pattern = fmt::format(
      R"(^\s*(#[0-9a-fA-F]{{3,4}}|#([0-9a-fA-F]{{2}}){{3,4}}|({})\([-+0-9.a-zA-Z%,/\s]+\)|{})\s*$)", functions, names);
  return Value::object({{"type", "string"}, {"pattern", pattern}});
}

Form number_form(std::string_view type, std::string words, const Range& range) {
  Value schema = Value::object({{"type", type}});
  const bool has_min = range.min > -limits::magnitude;
  const bool has_max = range.max < limits::magnitude;
  if (has_min) schema.set(range.excludes_min ? "exclusiveMinimum" : "minimum", range.min);
  if (has_max) schema.set("maximum", range.max);
  if (has_min && has_max && !range.excludes_min) {
    words += fmt::format(" from {} to {}", range.min, range.max);
  } else {
    if (has_min) words += fmt::format(" {} {}", range.excludes_min ? ">" : "≥", range.min);
    if (has_max) words += fmt::format(" up to {}", range.max);
  }
  return {std::move(schema), std::move(words)};
}

}  // namespace

template <class T>
void DeclaredCodec<T>::read(Reader& reader, const Value& value, const Range& range, T& result) {
  read_one(reader, value, range, result);
}

template <class T>
Form DeclaredCodec<T>::form(Schema& schema, const Range& range) {
  Form number = number_form("number", "number", range);
  if constexpr (std::same_as<T, bool>) {
    return {Value::object({{"type", "boolean"}}), "boolean"};
  } else if constexpr (std::integral<T>) {
    return number_form("integer", "whole number", range);
  } else if constexpr (std::same_as<T, std::string>) {
    return {Value::object({{"type", "string"}}), "string"};
  } else if constexpr (std::same_as<T, Vec2>) {
    return {list_form(number, 2, 2).schema, "`[x, y]`"};
  } else if constexpr (std::same_as<T, Pair>) {
    return either(number, DeclaredCodec<Vec2>::form(schema, range));
  } else if constexpr (std::same_as<T, Length>) {
    const Value share = Value::object({{"type", "string"}, {"pattern", R"(^\s*-?[0-9.]+([eE][-+]?[0-9]+)?\s*%\s*$)"}});
    return {either(number, {share}).schema, "length"};
  } else if constexpr (std::same_as<T, Color>) {
    const Value written = schema.define("color_text", color_text_schema);
    return {either({written}, list_form(number_form("number", "", channel_range), 3, 4)).schema, "colour"};
  } else {
    return number;
  }
}

template <class T>
Value DeclaredCodec<T>::write(const T& value) {
  if constexpr (std::same_as<T, std::string>) {
    return value.empty() ? Value() : Value(value);
  } else if constexpr (std::same_as<T, Vec2>) {
    return Value::array({value.x, value.y});
  } else if constexpr (std::same_as<T, Pair>) {
    return value.x == value.y ? Value(value.x) : Value::array({value.x, value.y});
  } else if constexpr (std::same_as<T, Length>) {
    return value.pixels;
  } else if constexpr (std::same_as<T, Color>) {
    if (value == Color::white() || value == Color::black()) return value == Color::white() ? "white" : "black";
    return value == Color{} ? "transparent" : Value::array({value.red, value.green, value.blue, value.alpha});
  } else {
    return value;
  }
}

template struct DeclaredCodec<bool>;
template struct DeclaredCodec<double>;
template struct DeclaredCodec<int>;
template struct DeclaredCodec<std::int64_t>;
template struct DeclaredCodec<std::string>;
template struct DeclaredCodec<Vec2>;
template struct DeclaredCodec<Pair>;
template struct DeclaredCodec<Length>;
template struct DeclaredCodec<Color>;

bool expect_list(Reader& reader, const Value& value, std::size_t min, std::size_t max) {
  if (value.is_array() && value.items().size() >= min && value.items().size() <= max) return true;
  std::string expected = "a list";
  if (min == max) {
    expected += fmt::format(" of {}", max);
  } else if (max != SIZE_MAX) {
    expected += fmt::format(" of {} to {}", min, max);
  } else if (min > 0) {
    expected += fmt::format(" of at least {}", min);
  }
  reader.fail_expecting(value, expected);
  return false;
}

std::optional<std::size_t> read_choice(Reader& reader, const Value& value, std::span<const std::string_view> names) {
  for (std::size_t i = 0; value.is_string() && i < names.size(); ++i) {
    if (value.string() == names[i]) return i;
  }
  if (const std::string hint = value.is_string() ? spelling_hint(value.string(), names) : ""; !hint.empty()) {
    reader.fail(value, "unknown name {}{}", value.describe(), hint);
  } else {
    reader.fail_expecting(value, alternatives(names));
  }
  return std::nullopt;
}

}  // namespace offstage::spec
