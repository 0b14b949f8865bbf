#include "spec/schema.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/strings/spelling.hpp"

namespace offstage::spec {

Form list_form(const Form& item, std::size_t min, std::size_t max) {
  Value schema = Value::object({{"type", "array"}, {"items", item.schema}});
  if (min > 0) schema.set("minItems", min);
  if (max != SIZE_MAX) schema.set("maxItems", max);
  return {std::move(schema), min == max ? fmt::format("{} × {}", max, item.words) : "list of " + item.words};
}

Form tuple_form(std::span<const Form> items, std::size_t min, std::string words) {
  Value each = Value::array();
  for (const Form& item : items) each.push(item.schema);
  return {Value::object({{"type", "array"}, {"items", each}, {"minItems", min}, {"maxItems", items.size()}}),
          std::move(words)};
}

Form map_form(const Form& value) {
  return {Value::object({{"type", "object"}, {"additionalProperties", value.schema}}),
          "names, each with a " + value.words};
}

Form choice_form(std::span<const std::string_view> names) {
  Value allowed = Value::array();
  for (const std::string_view name : names) allowed.push(name);
  std::string words = alternatives(names);
  std::ranges::replace(words, '"', '`');
  return {Value::object({{"enum", allowed}}), std::move(words)};
}

Form either(const Form& first, const Form& second) {
  return {Value::object({{"anyOf", Value::array({first.schema, second.schema})}}), first.words + " or " + second.words};
}

Value Schema::define(const std::string& name, const std::function<Value()>& make) {
  std::string key = lower_case(name);
  std::ranges::replace(key, ' ', '_');
  if (definitions_.find(key) == nullptr) {
    definitions_.set(key, true);
    Value made = make();
    definitions_.set(key, std::move(made));
  }
  return Value::object({{"$ref", "#/definitions/" + key}});
}

void Schema::add_section(int level, const std::string& heading, const std::function<std::string()>& make) {
  const std::size_t place = sections_.size();
  sections_.emplace_back();
  const std::string body = make();
  sections_[place] = fmt::format("\n{} {}\n\n{}", std::string(level, '#'), heading, body);
}

Value Schema::document(Value root) const {
  return Value::object({{"$schema", "http://json-schema.org/draft-07/schema#"},
                        {"allOf", Value::array({std::move(root)})},
                        {"definitions", definitions_}});
}

std::string Schema::page() const {
  std::string page;
  for (const std::string& section : sections_) page += section;
  return page;
}

std::string link_to(std::string_view heading) {
  std::string anchor = lower_case(heading);
  std::ranges::replace(anchor, ' ', '-');
  return fmt::format("[{}](#{})", lower_case(heading), anchor);
}

}  // namespace offstage::spec
