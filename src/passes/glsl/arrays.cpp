#include "passes/glsl/arrays.hpp"

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <string_view>

#include "base/error.hpp"
#include "base/limits.hpp"

namespace offstage::passes::glsl {
namespace {

constexpr std::int64_t max_elements = limits::shader_uniforms / 4;

class ArrayChecker {
 public:
  ArrayChecker(Tokens code, const std::string& file) : code_(code), file_(file) {}

  void run() {
    for (std::size_t i = 0; i < code_.size(); ++i) {
      const std::string_view text = code_[i].text;
      count_numbers(i);
      if (text == "uniform") {
        while (i < code_.size() && code_[i].text != ";") ++i;
      } else if (text == "struct" && i + 1 < code_.size()) {
        open_struct_ = code_[++i].text;
      } else if (text == "}") {
        element_weight_ = weight_of(open_struct_);
        open_struct_ = {};
      } else if (text == "[") {
        weigh_array(i);
      } else if (text == "=" || text == ";" || text == "(") {
        if (text == "=" && i > 0 && is_constant_) note_constant(i);
        if (text == ";") is_constant_ = false;
        element_weight_ = 1;
      } else if (text == "const") {
        is_constant_ = true;
      } else if (struct_weights_.contains(text) || is_type_at(i)) {
        element_weight_ = weight_of(text);
      }
    }
    if (numbers_ <= limits::shader_array_numbers) return;
    throw bad_input("arrays with no initialiser hold {:.0f} numbers in all, over the limit of {}", numbers_,
                    limits::shader_array_numbers)
        .at({.file = file_, .line = line_of_excess_});
  }

 private:
  /// Empty beyond the end.
  std::string_view at(std::size_t i) const { return i < code_.size() ? code_[i].text : ""; }

  /// Steps past `[length]`. It is 1 if there is none.
  double take_length(std::size_t& i) const {
    if (at(i) != "[") return 1;
    const std::int64_t length = value_after(i, {"[", "]"}).value_or(1);
    for (++i; !is_one_of(at(i), {"", "[", "]"});) ++i;
    ++i;
    return static_cast<double>(std::max<std::int64_t>(length, 1));
  }

  /// Adds what a declaration holds, if one starts at `type`. A table with an initialiser compiles far sooner.
  void count_numbers(std::size_t type) {
    constexpr double largest_matrix = 16;
    const auto known = struct_numbers_.find(at(type));
    double each = known != struct_numbers_.end() ? known->second : numbers_in_type(at(type));
    if (each == 0) return;
    std::size_t i = type + 1;
    each *= take_length(i);
    while (is_identifier(at(i))) {
      const double numbers = each * take_length(++i);
      if (!is_one_of(at(i), {",", ";"})) return;
      if (!open_struct_.empty()) {
        struct_numbers_[open_struct_] += numbers;
      } else if (numbers > largest_matrix) {
        if (numbers_ <= limits::shader_array_numbers) line_of_excess_ = code_[type].line;
        numbers_ += numbers;
      }
      if (at(i++) == ";") return;
    }
  }

  /// The value of what follows `sign`, up to one of `ends`. Each search stops at the next sign of its kind.
  std::optional<std::int64_t> value_after(std::size_t sign, std::initializer_list<std::string_view> ends) const {
    const Tokens rest = code_.subspan(sign + 1);
    const auto is_end = [&](const Token& token) { return std::ranges::count(ends, token.text) > 0; };
    return evaluate({rest.begin(), std::ranges::find_if(rest, is_end)}, constants_);
  }

  void note_constant(std::size_t sign) {
    constants_.erase(code_[sign - 1].text);
    if (const auto value = value_after(sign, {",", ";", "="})) constants_[code_[sign - 1].text] = *value;
  }

  bool is_type_at(std::size_t i) const {
    return i + 1 < code_.size() && is_identifier(code_[i].text) && is_identifier(code_[i + 1].text);
  }

  std::int64_t weight_of(std::string_view type) const {
    return struct_weights_.contains(type) ? struct_weights_.at(type) : 1;
  }

  /// A constant index is taken for a length too, since its array is longer still.
  void weigh_array(std::size_t bracket) {
    const std::int64_t length = value_after(bracket, {"[", "]"}).value_or(0);
    const std::int64_t elements = std::max<std::int64_t>(length, 1) * element_weight_;
    if (elements > max_elements) {
      throw bad_input("an array of {} elements is over the limit of {}; give a long table as a picture in \"inputs\"",
                      elements, max_elements)
          .at({.file = file_, .line = code_[bracket].line});
    }
    if (!open_struct_.empty()) struct_weights_[open_struct_] = std::max(weight_of(open_struct_), elements);
  }

  Tokens code_;
  const std::string& file_;
  Constants constants_;
  Constants struct_weights_;  ///< The elements of each struct's longest array.
  std::string_view open_struct_;
  std::int64_t element_weight_ = 1;
  bool is_constant_ = false;
  std::map<std::string_view, double> struct_numbers_;
  double numbers_ = 0;
  int line_of_excess_ = 0;  ///< Of the declaration that passes the limit, if one does.
};

}  // namespace

void check_array_lengths(Tokens code, const std::string& file) { ArrayChecker(code, file).run(); }

}  // namespace offstage::passes::glsl
