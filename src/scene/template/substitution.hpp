#pragma once

#include <set>

#include "scene/template/placeholders.hpp"

namespace offstage::scene {

/// Puts values in place of the placeholders in a template's strings. It gathers mistakes, and holds what a template
/// expands to within the limits.
class Substitution {
 public:
  Substitution(const spec::Document& document, const data::Values& values) : bindings(values), document_(document) {}

  /// Fails the placeholders in a string that no values could make right.
  void check(const spec::Value& string);
  /// A string that fails stays as it is. With `as_text`, a lone number or boolean becomes its text.
  spec::Value substitute(const spec::Value& string, bool as_text);
  /// The value of a placeholder in the string `place`. Null if it fails.
  const data::Datum* value_of(std::string_view path, const spec::Value& place);
  /// A list or an object that is written in the template, with its placeholders filled.
  data::Datum evaluate(const spec::Value& written);

  void fail(const spec::Value& place, std::string message);
  [[noreturn]] void refuse(const spec::Value& place, std::string message);
  std::vector<spec::Remark> errors() const { return {errors_.begin(), errors_.end()}; }
  void keep_only(const std::vector<spec::Remark>& errors) { errors_ = {errors.begin(), errors.end()}; }

  void count_value(const spec::Value& place);
  void count_bytes(std::size_t bytes, const spec::Value& place);

  Bindings bindings;
  /// Everything is counted and nothing is kept, so that a template past a limit costs no memory.
  bool only_counting = false;

 private:
  void count_datum(const data::Datum& datum, const spec::Value& place);
  /// False if it fails.
  bool join(const spec::Value& string, std::string* text);

  const spec::Document& document_;
  std::set<spec::Remark> errors_;
  std::int64_t values_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace offstage::scene
