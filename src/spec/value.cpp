#include "spec/value.hpp"

#include <fmt/format.h>

#include <utility>

#include "base/strings/spelling.hpp"

namespace offstage::spec {

Value::Value() = default;
Value::Value(const Value&) = default;
Value::Value(Value&&) noexcept = default;
Value& Value::operator=(const Value&) = default;
Value& Value::operator=(Value&&) noexcept = default;
Value::~Value() = default;

Value::Value(bool truth) : data_(truth) {}
Value::Value(double number) : data_(number) {}
Value::Value(std::string text) : data_(std::move(text)) {}
Value::Value(std::string_view text) : Value(std::string(text)) {}
Value::Value(const char* text) : Value(std::string(text)) {}

Value Value::array() { return array({}); }

Value Value::array(std::vector<Value> items) {
  Value value;
  value.data_ = std::move(items);
  return value;
}

Value Value::object() { return object({}); }

Value Value::object(std::vector<Member> members) {
  Value value;
  value.data_ = std::move(members);
  return value;
}

std::span<const Value> Value::items() const {
  if (const auto* items = std::get_if<std::vector<Value>>(&data_)) return *items;
  return {};
}

std::span<const Member> Value::members() const {
  if (const auto* members = std::get_if<std::vector<Member>>(&data_)) return *members;
  return {};
}

const Value* Value::find(std::string_view key) const {
  for (const Member& member : members()) {
    if (member.key == key) return &member.value;
  }
  return nullptr;
}

const Value& Value::place_of(std::string_view key) const {
  const Value* member = find(key);
  return member != nullptr ? *member : *this;
}

Value& Value::push(Value item) {
  std::get<std::vector<Value>>(data_).push_back(std::move(item));
  return *this;
}

Value& Value::set(std::string_view key, Value value) {
  auto& members = std::get<std::vector<Member>>(data_);
  for (Member& member : members) {
    if (member.key == key) {
      member.value = std::move(value);
      return *this;
    }
  }
  members.push_back({std::string(key), std::move(value)});
  return *this;
}

std::string Value::describe() const {
  switch (kind()) {
    case Kind::null: return "null";
    case Kind::boolean: return boolean() ? "true" : "false";
    case Kind::number: return fmt::format("{}", number());
    case Kind::string: return in_quotes(string());
    case Kind::array: return items().empty() ? "an empty list" : fmt::format("a list of {}", items().size());
    case Kind::object: break;
  }
  return "an object";
}

}  // namespace offstage::spec
