#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "spec/value.hpp"

namespace offstage::spec {

/// What may be written for a value, told twice: as JSON Schema, and in a few words of Markdown.
struct Form {
  Value schema;
  std::string words;
};

Form list_form(const Form& item, std::size_t min, std::size_t max = SIZE_MAX);
/// A list whose items each have their own form, of which the first `min` are needed.
Form tuple_form(std::span<const Form> items, std::size_t min, std::string words);
/// An object whose keys are the user's own names.
Form map_form(const Form& value);
Form choice_form(std::span<const std::string_view> names);
Form either(const Form& first, const Form& second);

/// Gathers the named parts of a format as its tables are walked, for the JSON Schema and for the reference page.
class Schema {
 public:
  Schema() = default;
  Schema(const Schema&) = delete;
  Schema& operator=(const Schema&) = delete;
  virtual ~Schema() = default;

  /// A reference to the definition called `name`. `make` runs only the first time, so forms can hold themselves.
  Value define(const std::string& name, const std::function<Value()>& make);
  /// Adds to the reference page, in the order of the calls. `make` gives the Markdown under the heading.
  void add_section(int level, const std::string& heading, const std::function<std::string()>& make);

  /// The whole JSON Schema, with `root` at its top.
  Value document(Value root) const;
  std::string page() const;

 private:
  Value definitions_ = Value::object();
  std::vector<std::string> sections_;
};

/// A Markdown link to a section of the reference page.
std::string link_to(std::string_view heading);

}  // namespace offstage::spec
