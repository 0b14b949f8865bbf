#include "assets/map/tiled_fields.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/strings/spelling.hpp"
#include "spec/plist.hpp"

namespace offstage::assets::tiled {

Fields::Fields(spec::Reader& reader, const spec::Value& object) : reader_(reader), object_(object) {
  if (!object.is_object()) reader.fail_expecting(object, "an object");
}

void Fields::fail(std::string_view key, std::string_view expected) const {
  const spec::Value& value = object_.place_of(key);
  reader_.fail(value, "{} must be {}, not {}", in_quotes(key), expected, value.describe());
}

const spec::Value* Fields::find(std::string_view key) const {
  const spec::Value* const value = object_.find(key);
  return value != nullptr && !value->is_null() ? value : nullptr;
}

std::optional<double> Fields::number(std::string_view key, double min, double max) const {
  if (find(key) == nullptr) return std::nullopt;
  const std::optional<double> given = spec::loose_number(*find(key));
  if (given && *given >= min && *given <= max) return given;
  if (!given) {
    fail(key, "a number");
  } else {
    const double bound = *given < min ? min : max;
    fail(key, fmt::format("at {} {}{:.0f}", *given < min ? "least" : "most",
                          std::abs(bound) == max_number ? "the limit of " : "", bound));
  }
  return std::nullopt;
}

std::optional<std::int64_t> Fields::whole(std::string_view key, double min, double max) const {
  const std::optional<double> given = number(key, min, max);
  if (!given) return std::nullopt;
  if (*given == std::floor(*given)) return static_cast<std::int64_t>(*given);
  fail(key, "a whole number");
  return std::nullopt;
}

int Fields::required(std::string_view key, int min) const {
  if (object_.is_object() && find(key) == nullptr) reader_.fail(object_, "{} is missing", in_quotes(key));
  return static_cast<int>(whole(key, min).value_or(min));
}

std::optional<bool> Fields::flag(std::string_view key) const {
  const spec::Value* const value = find(key);
  if (value == nullptr) return std::nullopt;
  if (value->is_string() && (value->string() == "true" || value->string() == "false")) return value->string() == "true";
  if (const std::optional<double> given = spec::loose_number(*value)) return *given != 0;
  fail(key, "true or false");
  return std::nullopt;
}

std::string_view Fields::text(std::string_view key) const {
  const spec::Value* const value = find(key);
  if (value != nullptr && value->is_string()) return value->string();
  if (value != nullptr) fail(key, "a string");
  return "";
}

std::optional<Color> Fields::color(std::string_view key) const {
  std::string_view digits = text(key);
  if (digits.empty()) return std::nullopt;
  if (digits.starts_with('#')) digits.remove_prefix(1);
  std::uint32_t bits = 0;
  const char* const end = digits.data() + digits.size();
  if ((digits.size() != 6 && digits.size() != 8) || std::from_chars(digits.begin(), end, bits, 16).ptr != end) {
    fail(key, "a colour, as #rrggbb or #aarrggbb");
    return std::nullopt;
  }
  const auto level = [&](unsigned shift) { return (bits >> shift & 0xFFU) / 255.0; };
  return Color{level(16), level(8), level(0), digits.size() == 8 ? level(24) : 1};
}

std::size_t Fields::choice(std::string_view key, std::initializer_list<std::string_view> names) const {
  const std::string_view name = text(key);
  const auto* const found = std::ranges::find(names, name);
  if (found != names.end()) return static_cast<std::size_t>(found - names.begin());
  if (!name.empty()) fail(key, alternatives({names.begin(), names.size()}));
  return 0;
}

std::span<const spec::Value> Fields::list(std::string_view key) const {
  const spec::Value* const value = find(key);
  if (value != nullptr && value->is_array()) return value->items();
  if (value != nullptr) fail(key, "a list");
  return {};
}

}  // namespace offstage::assets::tiled
