#pragma once

#include "data/datum.hpp"
#include "data/table.hpp"

namespace offstage::data {

/// `given` as the type of `model`, a variable's default. What cannot be is bad input, with no place.
Datum convert(Datum given, const Datum& model, DecimalMarks marks);

/// `value`, whose parts had no types where they were written, with the types of the same parts of `model`.
Datum with_typed_parts(Datum value, const Datum& model);

/// The member of `object` whose key differs from `key` only as headers may, unless `other` has that very key too.
const Datum* member_like(std::string_view key, const Datum& object, const Datum& other);

/// For text that no default gives a type: a number or a boolean if JSON would write it so, and otherwise text.
Datum guessed(std::string_view text);

/// If `text` is a number that shows which mark is decimal, as `2,5` and `1.234.567` do, sets that in `shown`.
void note_decimal_mark(std::string_view text, DecimalMarks& shown);

}  // namespace offstage::data
