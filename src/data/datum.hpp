#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/digest.hpp"
#include "spec/document.hpp"

namespace offstage::data {

/// A variable's value, or a part of one. Unlike a spec::Value, a number remembers how it was written.
struct Datum {
  using Kind = spec::Value::Kind;

  Kind kind = Kind::null;
  std::string text;               ///< What it puts into a string: `1.50` keeps its digits.
  double number = 0;              ///< 0 or 1 for a boolean.
  std::vector<Datum> items;       ///< Of a list, or an object's values.
  std::vector<std::string> keys;  ///< Of an object.
  spec::Home home = 0;            ///< Of text.

  static Datum of_text(std::string_view text) { return {Kind::string, std::string(text)}; }
  static Datum of_truth(bool truth) { return {Kind::boolean, truth ? "true" : "false", truth ? 1.0 : 0.0}; }
  /// `value` is a part of `document`.
  static Datum of(const spec::Value& value, const spec::Document& document);

  bool has_parts() const { return kind == Kind::array || kind == Kind::object; }
  /// False for false, 0, null and all that is empty.
  bool is_true() const;
  /// An object's member, or a list's item by its number. Null if there is none.
  const Datum* find(std::string_view key) const;
  /// For a message: `12`, `"wide"`, `a list`.
  std::string describe() const;

  /// Marked as data throughout, and placed at `offset`.
  spec::Value to_value(spec::Offset offset) const;
  void add_to(Hasher& hasher) const;
};

}  // namespace offstage::data
