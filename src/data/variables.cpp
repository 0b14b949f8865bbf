#include "data/variables.hpp"

#include <algorithm>
#include <tuple>

#include "base/strings/spelling.hpp"
#include "data/convert.hpp"
#include "data/table_values.hpp"
#include "spec/json.hpp"
#include "spec/reader.hpp"

namespace offstage::data {
namespace {

using Rows = std::span<const std::size_t>;

/// The error of a conversion, told of what was being converted.
Error told_of(const Error& error, Place place, std::string_view subject) {
  return {Fault::input, {{std::move(place), fmt::format("{}: {}", subject, error.diagnostics().front().message)}}};
}

std::optional<Datum> from_settings(std::string_view name, const Datum& model, std::span<const Setting> settings) {
  const auto setting = std::ranges::find(settings.rbegin(), settings.rend(), name, &Setting::name);
  if (setting == settings.rend()) return std::nullopt;
  try {
    return convert(Datum::of_text(setting->text), model, {});
  } catch (const Error& error) {
    throw told_of(error, {}, fmt::format("--set {}", name));
  }
}

std::optional<Datum> from_table(std::string_view name, const Datum& model, const Table& table, std::size_t row) {
  const std::optional<std::size_t> index = table.find_column(name);
  return index ? cell_value(table, row, *index, &model) : std::nullopt;
}

/// A later file's value replaces an earlier one's.
FileValues values_in_files(const Sources& sources, std::span<const std::string_view> names) {
  FileValues values;
  if (sources.files.empty()) return values;
  const KeyMatcher matcher(names);
  for (const spec::Document& file : sources.files) {
    for (const spec::Member& member : file.root.members()) {
      const std::optional<std::string_view> name = matcher.name_for(member.key);
      if (!name || member.value.is_null()) continue;
      auto& [value, source] = values[*name];
      // Within a file, the exact name beats one that is only alike.
      if (source != &file || *name == member.key) std::tie(value, source) = std::pair(&member.value, &file);
    }
  }
  return values;
}

std::optional<Datum> from_files(std::string_view name, const Datum& model, const FileValues& files) {
  const auto found = files.find(name);
  if (found == files.end()) return std::nullopt;
  const auto [value, file] = found->second;
  try {
    return convert(Datum::of(*value, *file), model, {});
  } catch (const Error& error) {
    throw Error(Fault::input, file->locate({{value->offset(), error.diagnostics().front().message}}));
  }
}

/// The value of highest precedence, as the type of `model`.
std::optional<Datum> given_value(std::string_view name, const Datum& model, const Sources& sources, Rows rows,
                                 const FileValues& files) {
  std::optional<Datum> value = from_settings(name, model, sources.settings);
  const auto list = std::ranges::find(sources.lists.rbegin(), sources.lists.rend(), name, &ListTable::name);
  if (!value && list != sources.lists.rend()) return list_value(list->table, name, model);
  for (std::size_t i = rows.size(); !value && i-- > 0;) value = from_table(name, model, sources.tables[i], rows[i]);
  return value ? std::move(value) : from_files(name, model, files);
}

std::vector<std::size_t> sound_rows(const Sources& sources, std::size_t combination) {
  std::vector<std::size_t> rows = sources.rows_of(combination);
  for (std::size_t i = 0; i < rows.size(); ++i) sources.tables[i].check_row(rows[i]);
  return rows;
}

bool can_be_placeholder(std::string_view name) {
  return !name.empty() && name == trimmed(name) && name.find_first_of("{}") == std::string_view::npos;
}

}  // namespace

void Values::add(std::string name, Datum value) {
  places_.emplace(name, size());
  all_.keys.push_back(std::move(name));
  all_.items.push_back(std::move(value));
}

const Datum* Values::find(std::string_view name) const {
  const auto place = places_.find(name);
  return place != places_.end() ? &all_.items[place->second] : nullptr;
}

Digest Values::digest() const {
  Hasher hasher;
  all_.add_to(hasher);
  return hasher.digest();
}

Variables::Variables(const spec::Document& scene) {
  const spec::Value* declared = scene.root.find("variables");
  if (declared == nullptr) return;
  spec::Reader reader(scene);
  if (!declared->is_object()) reader.fail_expecting(*declared, "an object of names and defaults");
  spec::refuse_repeated_keys(reader, *declared);
  std::vector<spec::Remark> places;
  for (const spec::Member& member : declared->members()) {
    if (!can_be_placeholder(member.key)) {
      reader.fail_at(member.offset, "a variable's name cannot be empty, hold braces, or have a space at either end");
    }
    variables_.push_back({member.key, Datum::of(member.value, scene)});
    places.push_back({member.offset});
  }
  reader.finish();
  std::vector<Diagnostic> located = scene.locate(std::move(places));
  for (std::size_t i = 0; i < located.size(); ++i) variables_[i].place = std::move(located[i].place);
}

std::vector<std::string_view> Variables::names() const {
  std::vector<std::string_view> all;
  all.reserve(variables_.size());
  for (const Variable& variable : variables_) all.emplace_back(variable.name);
  return all;
}

const Datum* Variables::default_of(std::string_view name) const {
  const auto variable = std::ranges::find(variables_, name, &Variable::name);
  return variable != variables_.end() ? &variable->fallback : nullptr;
}

Values Variables::values(const Sources& sources, std::size_t combination) const {
  const std::vector<std::size_t> rows = sound_rows(sources, combination);
  const FileValues files = values_in_files(sources, names());
  Values all;
  std::vector<Diagnostic> errors;
  for (const Variable& variable : variables_) {
    try {
      all.add(variable.name, value_of(variable, sources, rows, files));
    } catch (const Error& error) {
      errors.insert(errors.end(), error.diagnostics().begin(), error.diagnostics().end());
    }
  }
  if (!errors.empty()) throw Error(Fault::input, std::move(errors));
  return all;
}

std::optional<std::string> Variables::text_of(std::string_view name, const Sources& sources,
                                              std::size_t combination) const {
  const std::vector<std::size_t> rows = sound_rows(sources, combination);
  std::vector<std::string_view> wanted = names();
  wanted.push_back(name);
  const FileValues files = values_in_files(sources, wanted);
  const auto variable = std::ranges::find(variables_, name, &Variable::name);
  if (variable == variables_.end()) {
    if (std::optional<Datum> value = given_value(name, {}, sources, rows, files)) return std::move(value->text);
    return sources.has(name) ? std::optional<std::string>("") : std::nullopt;
  }
  Datum value = value_of(*variable, sources, rows, files);
  if (value.has_parts()) throw bad_input("{} is {}, which cannot be part of a path", in_quotes(name), value.describe());
  return std::move(value.text);
}

Datum Variables::value_of(const Variable& variable, const Sources& sources, Rows rows, const FileValues& files) {
  const auto& [name, fallback, place] = variable;
  if (std::optional<Datum> value = given_value(name, fallback, sources, rows, files)) return std::move(*value);
  if (fallback.kind != Datum::Kind::null) return fallback;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (!sources.tables[i].find_column(name)) continue;
    const Table& table = sources.tables[i];
    const std::string what = table.has_row_files() ? "the front matter gives no " + in_quotes(name)
                                                   : fmt::format("column {}: the cell is empty", in_quotes(name));
    throw Error(Fault::input, {table.about(rows[i], what + ", and the variable is required")});
  }
  throw bad_input("the variable {} is required; give it with --set, --vars or a column of --data", in_quotes(name))
      .at(place);
}

}  // namespace offstage::data
