#include "scene/test_data.hpp"

#include "scene/template/placeholders.hpp"

namespace offstage {
namespace {

void check_test_name(spec::Reader& reader, const spec::Value& name, std::string_view expected = "a name") {
  if (!name.is_string() || name.string().empty()) return reader.fail_expecting(name, expected);
  if (scene::holds_braces(name))
    reader.fail(name, "this is read before variables have values, so it cannot be a placeholder");
}

std::vector<spec::Value> one_or_all(const spec::Value& value) {
  const std::span<const spec::Value> all = value.is_array() ? value.items() : std::span(&value, 1);
  return {all.begin(), all.end()};
}

spec::Form one_or_list_form(const spec::Form& one) { return spec::either(one, spec::list_form(one, 0)); }

}  // namespace

const spec::FieldTable<scene::TestData>& scene::TestData::table() {
  using spec::field;
  static const spec::FieldTable<TestData> table(
      "Test data", "",
      {field<&TestData::data>("data", "Tables, named as for `--data`. Each combination of their rows has a golden"),
       field<&TestData::key>("key", "The column that names each row's golden; without it, the row's number does"),
       field<&TestData::vars>("vars", "Values of variables, or a JSON file of them"),
       field<&TestData::list>("list", "List variables, each with the table that is its value, as for `--list`"),
       field<&TestData::encoding>("encoding", "Of those tables, if it is not UTF-8")});
  return table;
}

void spec::Codec<scene::TestNames>::read(Reader& reader, const Value& value, const Range& /*range*/,
                                         scene::TestNames& result) {
  result.each = one_or_all(value);
  for (const Value& name : result.each) check_test_name(reader, name);
}

spec::Form spec::Codec<scene::TestNames>::form(Schema& schema, const Range& range) {
  return one_or_list_form(Codec<std::string>::form(schema, range));
}

void spec::Codec<scene::ValueSets>::read(Reader& reader, const Value& value, const Range& /*range*/,
                                         scene::ValueSets& result) {
  result.each = one_or_all(value);
  for (const Value& set : result.each) {
    if (!set.is_object()) check_test_name(reader, set, "an object of names and values, or a file's name");
  }
}

spec::Form spec::Codec<scene::ValueSets>::form(Schema& schema, const Range& range) {
  const Form one = either(map_form({true, "value"}), Codec<std::string>::form(schema, range));
  return {one_or_list_form(one).schema, "object, string, or list of those"};
}

void spec::Codec<scene::NamedTables>::read(Reader& reader, const Value& value, const Range& /*range*/,
                                           scene::NamedTables& result) {
  if (!value.is_object()) return reader.fail_expecting(value, R"(an object such as {"rows": "rows.csv"})");
  result.each.assign(value.members().begin(), value.members().end());
  for (const Member& list : result.each) check_test_name(reader, list.value);
}

spec::Form spec::Codec<scene::NamedTables>::form(Schema& schema, const Range& range) {
  return map_form(Codec<std::string>::form(schema, range));
}

}  // namespace offstage
