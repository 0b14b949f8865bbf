#pragma once

#include "scene/template/evaluator.hpp"
#include "scene/template/survey.hpp"
#include "scene/template/template.hpp"

namespace offstage::scene {

/// Puts values in place of the placeholders in a template's strings. It gathers mistakes, and holds what a template
/// expands to within the limits.
class Substitution {
 public:
  Substitution(const Template& source, const data::Values& values);

  /// A string that fails stays as it is. With `as_text`, a lone number or boolean becomes its text.
  spec::Value substitute(const spec::Value& string, bool as_text);
  /// Any value that is written in the template, with its placeholders filled. Nothing if it fails.
  std::optional<Operand> evaluate(const spec::Value& written);
  /// The same as text. Empty if it fails.
  std::string text_of(const spec::Value& written);
  /// Nothing if it fails. A key that is not there is false.
  std::optional<bool> truth_of(const spec::Value& condition);

  void fail(const spec::Value& place, std::string message) { fail_at(place.offset(), std::move(message)); }
  void fail_at(spec::Offset offset, std::string message) { mistakes.insert({offset, 0, std::move(message)}); }
  [[noreturn]] void refuse(const spec::Value& place, std::string message);

  void count_value(const spec::Value& place);
  void count_bytes(std::size_t bytes, const spec::Value& place);
  void count_datum(const data::Datum& datum, const spec::Value& place, std::size_t bytes_a_part = 0);

  Evaluator evaluator;
  TemplateMistakes mistakes;
  /// Everything is counted and nothing is kept, so that a template past a limit costs no memory.
  bool only_counting = false;

 private:
  enum class Gaps : std::uint8_t { fail, pass };

  std::optional<Operand> value_of(const Piece& piece, const spec::Value& string, Gaps gaps = Gaps::fail);
  /// False if it fails.
  bool join(const spec::Value& string, std::string* text);
  [[noreturn]] void give_up() const;

  const spec::Document& document_;
  const Placeholders& placeholders_;
  std::int64_t values_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace offstage::scene
