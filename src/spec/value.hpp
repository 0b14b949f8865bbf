#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

namespace offstage::spec {

/// Bytes from the start of a document's text.
using Offset = std::uint32_t;

/// Which file of a document: 0 for its own, and from 1 for those that it includes.
using Home = std::uint16_t;

struct Member;

/// A JSON value that remembers where it was written. An object keeps its members in order, repeated keys too.
class Value {
 public:
  enum class Kind : std::uint8_t { null, boolean, number, string, array, object };

  Value();
  Value(const Value&);
  Value(Value&&) noexcept;
  Value& operator=(const Value&);
  Value& operator=(Value&&) noexcept;
  ~Value();

  // NOLINTBEGIN(google-explicit-constructor): reports are written as literals.
  Value(bool truth);
  Value(double number);
  template <class Whole>
    requires std::is_integral_v<Whole>
  Value(Whole number) : Value(static_cast<double>(number)) {}
  Value(std::string text);
  Value(std::string_view text);
  Value(const char* text);
  // NOLINTEND(google-explicit-constructor)

  static Value array();
  static Value array(std::vector<Value> items);
  static Value object();
  static Value object(std::vector<Member> members);

  Kind kind() const { return static_cast<Kind>(data_.index()); }
  bool is_null() const { return kind() == Kind::null; }
  bool is_boolean() const { return kind() == Kind::boolean; }
  bool is_number() const { return kind() == Kind::number; }
  bool is_string() const { return kind() == Kind::string; }
  bool is_array() const { return kind() == Kind::array; }
  bool is_object() const { return kind() == Kind::object; }

  /// These three need the value to be of their kind.
  bool boolean() const { return std::get<bool>(data_); }
  double number() const { return std::get<double>(data_); }
  const std::string& string() const { return std::get<std::string>(data_); }
  /// These are empty for a value of another kind.
  std::span<const Value> items() const;
  std::span<const Member> members() const;
  /// The first member of that name, or null.
  const Value* find(std::string_view key) const;
  /// That member if it is there, else this value: where to point an error about it.
  const Value& place_of(std::string_view key) const;

  /// Adds to an array.
  Value& push(Value item);
  /// Adds to an object, replacing a member of that name.
  Value& set(std::string_view key, Value value);

  Offset offset() const { return offset_; }
  void set_offset(Offset offset) { offset_ = offset; }

  /// The file from whose folder it leads, if it is a path. For a variable's value, that is not where it stands.
  Home home() const { return home_; }
  void set_home(Home home) { home_ = home; }

  /// Whether it came from a variable, and so can never be a node.
  bool is_data() const { return is_data_; }
  void mark_as_data() { is_data_ = true; }

  /// For a message: `12`, `"wide"`, `a list`.
  std::string describe() const;

 private:
  std::variant<std::monostate, bool, double, std::string, std::vector<Value>, std::vector<Member>> data_;
  Offset offset_ = 0;
  Home home_ = 0;
  bool is_data_ = false;
};

struct Member {
  std::string key;
  Value value;
  Offset offset = 0;  ///< Of the key.
};

}  // namespace offstage::spec
