#include "passes/uniform_value.hpp"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "animation/written_track.hpp"
#include "base/strings/spelling.hpp"

namespace offstage::passes {
namespace {

using animation::first_value_of;
using animation::with_values;
using spec::Value;

/// A GLSL type whose values are numbers.
struct UniformType {
  char scalar = 'f';  ///< f, i, u or b.
  std::size_t rows = 1;
  std::size_t columns = 1;

  static std::optional<UniformType> named(std::string_view name) {
    if (name == "float" || name == "int" || name == "uint" || name == "bool") return UniformType{name.front()};
    for (std::size_t rows = 2; rows <= 4; ++rows) {
      if (name == fmt::format("vec{}", rows)) return UniformType{'f', rows};
      if (name == fmt::format("mat{}", rows)) return UniformType{'f', rows, rows};
      for (const char scalar : {'i', 'u', 'b'}) {
        if (name == fmt::format("{}vec{}", scalar, rows)) return UniformType{scalar, rows};
      }
      for (std::size_t columns = 2; columns <= 4; ++columns) {
        if (name == fmt::format("mat{}x{}", columns, rows)) return UniformType{'f', rows, columns};
      }
    }
    return std::nullopt;
  }

  bool takes_colors() const { return scalar == 'f' && columns == 1 && rows >= 3; }

  std::string words() const {
    if (columns > 1)
      return fmt::format("a list of {} columns of {} numbers, or of all {}", columns, rows, columns * rows);
    const std::string_view one = scalar == 'f' ? "number" : "whole number";
    if (rows == 1) return scalar == 'b' ? "true or false" : fmt::format("a {}", one);
    return fmt::format("a list of {} {}s{}", rows, scalar == 'b' ? "boolean" : one,
                       takes_colors() ? " or a colour" : "");
  }
};

Value placed_as(const Value& written, Value value) {
  value.set_offset(written.offset());
  return value;
}

/// Takes a value apart into numbers. Keys may stand at any level, so those of a list become keys for each item.
class Splitter {
 public:
  Splitter(spec::Reader& reader, const glsl::Uniform& declared, UniformType type,
           std::vector<UniformValue::Number>& numbers)
      : reader_(reader), declared_(declared), type_(type), numbers_(numbers) {}

  void read(const Value& value) {
    if (!declared_.is_array) return read_element(value);
    const std::size_t written = std::max<std::size_t>(1, first_value_of(value).items().size());
    split(value, declared_.length > 0 ? declared_.length : written, false, &Splitter::read_element);
  }

 private:
  void read_element(const Value& value) {
    if (type_.columns == 1) return read_vector(value);
    const std::size_t all = type_.columns * type_.rows;
    if (first_value_of(value).items().size() == all) return split(value, all, false, &Splitter::read_number);
    split(value, type_.columns, false, &Splitter::read_vector);
  }

  void read_vector(const Value& value) {
    if (type_.rows == 1) return read_number(value);
    split(value, type_.rows, type_.takes_colors(), &Splitter::read_number);
  }

  void read_number(const Value& value) {
    if (!value.is_object() && !(type_.scalar == 'b' ? value.is_boolean() : value.is_number())) return refuse(value);
    if (type_.scalar == 'f') return read_as<double>(value, {});
    if (type_.scalar == 'b') return read_as<bool>(value, {});
    spec::Range range{.max_is_limit = false};
    if (type_.scalar == 'u')
      range = {.min = 0, .max = std::numeric_limits<std::uint32_t>::max(), .max_is_limit = false};
    if (type_.scalar == 'i' || value.is_object()) return read_as<int>(value, range);
    std::int64_t whole = 0;
    spec::read(reader_, value, whole, range);
    numbers_.emplace_back(Animated<double>(static_cast<double>(whole)));
  }

  template <class T>
  void read_as(const Value& value, const spec::Range& range) {
    Animated<T> number;
    spec::read(reader_, value, number, range);
    numbers_.emplace_back(std::move(number));
  }

  void split(const Value& value, std::size_t count, bool takes_colors, void (Splitter::*read_part)(const Value&)) {
    const std::size_t failures = reader_.failures();
    const auto listed = [&](const Value& constant) {
      if (takes_colors && constant.is_string()) return channels_of(constant);
      if (constant.items().size() != count) refuse(constant);
      return constant;
    };
    const bool is_track = value.is_object() && animation::is_animation(value);
    const Value whole = is_track ? with_values(value, listed) : listed(value);
    if (reader_.failures() != failures) return;
    const Seed seed = reader_.seed();
    for (std::size_t i = 0; i < count; ++i) {
      const spec::Reader::Scope scope(reader_, seed.with(i));
      const auto part = [i](const Value& list) { return list.items()[i]; };
      (this->*read_part)(is_track ? with_values(whole, part) : part(whole));
      if (is_track && reader_.failures() != failures) return;
    }
  }

  Value channels_of(const Value& name) {
    Color color = Color::white();
    spec::read(reader_, name, color);
    if (type_.rows == 3 && color.alpha < 1)
      reader_.fail(name, "{} is a vec3, which has no room for this colour's alpha", in_quotes(declared_.name));
    Value list = placed_as(name, Value::array());
    for (const double channel : {color.red, color.green, color.blue, color.alpha}) list.push(placed_as(name, channel));
    return list;
  }

  void refuse(const Value& value) {
    const std::string length = declared_.length > 0 ? std::to_string(declared_.length) : "";
    const std::string got = value.is_array() ? fmt::format("a list of {}", value.items().size()) : value.describe();
    reader_.fail(value, "{} is declared as {}{}, so it takes {}{}, not {}", in_quotes(declared_.name), declared_.type,
                 declared_.is_array ? "[" + length + "]" : "",
                 declared_.is_array ? fmt::format("a list of {}, each ", length.empty() ? "items" : length) : "",
                 type_.words(), got);
  }

  spec::Reader& reader_;
  const glsl::Uniform& declared_;
  UniformType type_;
  std::vector<UniformValue::Number>& numbers_;
};

}  // namespace

UniformValue::UniformValue(spec::Reader& reader, const spec::Value& value, const glsl::Uniform& declared) {
  if (const auto type = UniformType::named(declared.type)) {
    Splitter(reader, declared, *type, numbers_).read(value);
  } else {
    reader.fail(value, "{} is declared as {}, which a scene cannot give", in_quotes(declared.name), declared.type);
  }
}

std::vector<double> UniformValue::at(const Instant& when) const {
  std::vector<double> values;
  values.reserve(numbers_.size());
  for (const Number& number : numbers_)
    values.push_back(std::visit([&](const auto& track) { return static_cast<double>(track.at(when)); }, number));
  return values;
}

}  // namespace offstage::passes
