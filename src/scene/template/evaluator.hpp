#pragma once

#include <map>
#include <memory>
#include <optional>
#include <unordered_map>

#include "data/variables.hpp"
#include "scene/template/placeholders.hpp"

namespace offstage::scene {

class Formats;

/// The same part of the defaults as a value is, which give the keys that it lacks: its variable's, then its
/// parameter's.
class Model {
 public:
  Model() = default;
  explicit Model(const data::Datum* first, const data::Datum* second = nullptr)
      : first_(first != nullptr ? first : second), second_(first != nullptr ? second : nullptr) {}

  /// Null if there is none.
  const data::Datum* get() const { return first_; }
  Model or_else(const data::Datum& other) const { return Model(first_, &other); }
  Model part(std::string_view key) const;
  /// Of a list: its first item.
  Model sample() const;

 private:
  const data::Datum* first_ = nullptr;
  const data::Datum* second_ = nullptr;
};

/// What an expression gives.
struct Operand {
  /// A key or an item that was asked for and is not there.
  struct Gap {
    const Expression* step;
    std::shared_ptr<const data::Datum> parent;
    std::string key;
  };

  std::shared_ptr<const data::Datum> value;  ///< It owns only what was computed. Null if there is a gap.
  Model model;
  bool is_in_list = false;            ///< The model is only a sample: a default's first item, or a part of it.
  bool is_borrowed = false;           ///< The value is that sample's.
  std::optional<spec::Offset> place;  ///< Of a parameter's value.
  std::optional<Gap> gap;

  static Operand owning(data::Datum datum) { return {std::make_shared<const data::Datum>(std::move(datum))}; }
  /// Of a list.
  Operand item(std::size_t index) const;
  bool is_given() const { return value && !is_borrowed; }
  bool is_true() const { return is_given() && value->is_true(); }
};

/// Works out placeholders at one place in a template. What goes wrong is thrown as a Mistake.
class Evaluator {
 public:
  /// One turn of an `each`.
  struct Turn {
    Operand item;
    data::Datum index;
  };
  /// Those of the definition that is being drawn.
  struct Params {
    std::map<std::string_view, Operand> values;
    std::size_t outer_turns = 0;
  };

  Evaluator(const data::Values& values, const data::Values& defaults, const Formats& formats);

  /// It may have a gap.
  Operand evaluate(const Placeholder& placeholder);
  /// Throws for a gap.
  Operand required(Operand operand);
  bool has_used_icu() const { return has_used_icu_; }

  std::string lang;
  spec::Home home = 0;      ///< Of the string, and so of any text that is made in it.
  std::vector<Turn> turns;  ///< The innermost is last.
  Params params;
  /// The fewest turns that were open when `item` or `index` was last asked for. Its user resets it.
  std::size_t outermost_turn_read = SIZE_MAX;

 private:
  Operand evaluate(const Expression& expression);
  Operand compute(const Expression& expression);
  Operand look_up(const Expression& name);
  Operand part_of(const Operand& whole, std::string_view key, const Expression& step);
  Operand column_of(const Operand& list, std::string_view key, const Expression& step);
  Operand indexed(const Expression& expression);
  Operand call(const Expression& expression);
  Operand operate(const Expression& expression);
  Operand made(data::Datum datum, const Expression& expression);
  void count_steps(std::size_t steps, const Expression& expression);
  void count_copy(const data::Datum& datum, const Expression& expression);

  const data::Values& values_;
  const data::Values& defaults_;
  const Formats& formats_;
  /// So that `max(rows.sales)` is not worked out again for each row.
  std::unordered_map<const Expression*, Operand> fixed_;
  HintBudget hints_;
  std::int64_t steps_ = 0;
  std::size_t bytes_ = 0;
  bool has_used_icu_ = false;
};

}  // namespace offstage::scene
