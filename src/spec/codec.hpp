#pragma once

#include <array>
#include <concepts>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "geometry/color.hpp"
#include "geometry/vec2.hpp"
#include "spec/range.hpp"
#include "spec/reader.hpp"
#include "spec/schema.hpp"

namespace offstage::spec {

/// All that the scene format knows of the type T. A specialisation has:
///
///     static void read(Reader&, const Value&, const Range&, T&);
///     static Form form(Schema&, const Range&);
///     static Value write(const T&);  // Optional: shows a default.
template <class T>
struct Codec;

template <class T>
void read(Reader& reader, const Value& value, T& result, const Range& range = {}) {
  Codec<T>::read(reader, value, range, result);
}

/// Null for a type or a value with nothing to show.
template <class T>
Value write(const T& value) {
  if constexpr (requires { Codec<T>::write(value); }) {
    return Codec<T>::write(value);
  } else {
    return {};
  }
}

/// The declarations of a Codec whose functions are in a source file.
template <class T>
struct DeclaredCodec {
  static void read(Reader& reader, const Value& value, const Range& range, T& result);
  static Form form(Schema& schema, const Range& range);
  static Value write(const T& value);
};

/// `[x, y]`, or one number for both.
struct Pair : Vec2 {};

/// A number of pixels, or a share of the parent's box, written "50%". Animation can make it some of each.
struct Length {
  double pixels = 0;
  double share = 0;

  constexpr double of(double whole) const { return pixels + share * whole; }
};
using Lengths = std::array<Length, 2>;

constexpr Vec2 resolve(const Lengths& lengths, Vec2 whole) { return {lengths[0].of(whole.x), lengths[1].of(whole.y)}; }

template <class T, class... Others>
concept OneOf = (std::same_as<T, Others> || ...);

template <OneOf<bool, double, int, std::int64_t, std::string, Vec2, Pair, Length, Color> T>
struct Codec<T> : DeclaredCodec<T> {};

/// A value left for its owner to read, once that knows its type. It points into the document, so it is not kept.
struct Unread {
  const Value* value = nullptr;
};

template <>
struct Codec<Unread> {
  static void read(Reader& /*reader*/, const Value& value, const Range& /*range*/, Unread& result) {
    result.value = &value;
  }
  static Form form(Schema& /*schema*/, const Range& /*range*/) { return {true, "value"}; }
};

template <class T>
struct Codec<std::optional<T>> {
  static void read(Reader& reader, const Value& value, const Range& range, std::optional<T>& result) {
    result = T{};
    Codec<T>::read(reader, value, range, *result);
  }
  static Form form(Schema& schema, const Range& range) { return Codec<T>::form(schema, range); }
};

/// Whether `value` is a list of at least `min` and at most `max` items; if not, it fails.
bool expect_list(Reader& reader, const Value& value, std::size_t min, std::size_t max = SIZE_MAX);

/// Reads each item of a list into the same place of `results`.
template <class T>
void read_items(Reader& reader, const Value& list, Range range, std::span<T> results) {
  range.min_items = 0;
  const Seed seed = reader.seed();
  for (std::size_t i = 0; i < list.items().size(); ++i) {
    const Reader::Scope scope(reader, seed.with(i));
    Codec<T>::read(reader, list.items()[i], range, results[i]);
  }
}

template <class T>
struct Codec<std::vector<T>> {
  static void read(Reader& reader, const Value& value, const Range& range, std::vector<T>& result) {
    if (!expect_list(reader, value, range.min_items)) return;
    result.clear();
    result.resize(value.items().size());
    read_items<T>(reader, value, range, result);
  }
  static Form form(Schema& schema, Range range) {
    const std::size_t min = std::exchange(range.min_items, 0);
    return list_form(Codec<T>::form(schema, range), min);
  }
};

template <class T, std::size_t count>
struct Codec<std::array<T, count>> {
  static void read(Reader& reader, const Value& value, const Range& range, std::array<T, count>& result) {
    if (expect_list(reader, value, count, count)) read_items<T>(reader, value, range, result);
  }
  static Form form(Schema& schema, const Range& range) {
    return list_form(Codec<T>::form(schema, range), count, count);
  }
  static Value write(const std::array<T, count>& values) {
    Value list = Value::array();
    for (const T& value : values) list.push(spec::write(value));
    return list;
  }
};

/// The place of the string `value` among `names`. Anything else fails, with a hint.
std::optional<std::size_t> read_choice(Reader& reader, const Value& value, std::span<const std::string_view> names);

/// Specialise this with an array of string_views, in the enum's order, to give the enum a Codec.
template <class Enum>
inline constexpr std::nullptr_t names_of = nullptr;

template <class Enum>
  requires requires { names_of<Enum>.size(); }
struct Codec<Enum> {
  static void read(Reader& reader, const Value& value, const Range& /*range*/, Enum& result) {
    if (const auto index = read_choice(reader, value, names_of<Enum>)) result = static_cast<Enum>(*index);
  }
  static Form form(Schema& /*schema*/, const Range& /*range*/) { return choice_form(names_of<Enum>); }
  static Value write(Enum value) { return names_of<Enum>[static_cast<std::size_t>(value)]; }
};

template <class... Names>
constexpr std::array<std::string_view, sizeof...(Names)> names(Names... each) {
  return {each...};
}

}  // namespace offstage::spec
