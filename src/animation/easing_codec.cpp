#include "animation/easing.hpp"
#include "spec/field_table.hpp"

namespace offstage {
namespace {

using animation::Easing;
using spec::Value;

struct WrittenRate {
  std::optional<double> in;
  std::optional<double> out;
  std::optional<double> in_out;

  static const spec::FieldTable<WrittenRate>& table() {
    using spec::field;
    static const spec::FieldTable<WrittenRate> table(
        "Rate", "An easing by a power of the time t, as in Cocos2D. It has one of these keys.",
        {field<&WrittenRate::in>("in", "t to this power").above(0),
         field<&WrittenRate::out>("out", "t to the power of 1 over this").above(0),
         field<&WrittenRate::in_out>("in_out", "`in` for half of the way, and then its mirror").above(0)});
    return table;
  }
};

Easing read_rate(spec::Reader& reader, const Value& value) {
  WrittenRate rate;
  spec::read(reader, value, rate);
  if (value.members().size() != 1) reader.fail(value, R"(a rate needs exactly one of "in", "out" or "in_out")");
  if (rate.in) return Easing::of_rate(Easing::Ends::in, *rate.in);
  if (rate.out) return Easing::of_rate(Easing::Ends::out, *rate.out);
  return Easing::of_rate(Easing::Ends::in_out, rate.in_out.value_or(1));
}

/// Time cannot run backwards, so a control's x is a share.
spec::Range control_range(std::size_t index) {
  return index % 2 == 0 ? spec::Range{.min = 0, .max = 1, .max_is_limit = false} : spec::Range{};
}

Easing read_controls(spec::Reader& reader, const Value& list) {
  Easing::Shape controls{};
  if (!spec::expect_list(reader, list, controls.size(), controls.size())) return {};
  for (std::size_t i = 0; i < controls.size(); ++i) spec::read(reader, list.items()[i], controls[i], control_range(i));
  return Easing::bezier(controls);
}

}  // namespace

void spec::Codec<Easing>::read(Reader& reader, const Value& value, const Range& /*range*/, Easing& result) {
  const std::size_t failures = reader.failures();
  Easing easing;
  if (value.is_object()) {
    easing = read_rate(reader, value);
  } else if (value.is_array()) {
    easing = read_controls(reader, value);
  } else if (const auto index = read_choice(reader, value, Easing::names())) {
    easing = Easing::named(*index);
  }
  if (reader.failures() == failures) result = easing;
}

spec::Form spec::Codec<Easing>::form(Schema& schema, const Range& /*range*/) {
  const auto describe = [&] {
    Form whole;
    schema.add_section(2, "Easing", [&] {
      std::array<Form, 4> controls;
      for (std::size_t i = 0; i < controls.size(); ++i) controls[i] = Codec<double>::form(schema, control_range(i));
      const Form curve = tuple_form(controls, controls.size(), "`[x1, y1, x2, y2]` as in CSS");
      whole = either(either(choice_form(Easing::names()), curve), WrittenRate::table().form(schema));
      return "Shapes the way from one value to the next: " + whole.words + ".\n";
    });
    return whole.schema;
  };
  return {schema.define("Easing", describe), link_to("Easing")};
}

}  // namespace offstage
