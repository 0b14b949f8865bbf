#include "golden/suite_data.hpp"

#include <algorithm>

#include "base/io/files.hpp"
#include "base/io/paths.hpp"
#include "base/strings/spelling.hpp"
#include "scene/template/template.hpp"
#include "scene/test_data.hpp"
#include "spec/json.hpp"

namespace offstage::golden {
namespace {

namespace fs = std::filesystem;

bool has_column(const data::Sources& sources, std::string_view name) {
  return std::ranges::any_of(sources.tables,
                             [&](const data::Table& table) { return table.has_any_column({&name, 1}); });
}

/// The keys of its `test` that TestData has.
spec::Value data_keys_of(const spec::Document& document) {
  spec::Value keys = spec::Value::object();
  const spec::Value* const test = document.root.find("test");
  for (const spec::Field& field : scene::TestData::table().fields()) {
    if (test != nullptr && test->find(field.name) != nullptr) keys.set(field.name, *test->find(field.name));
  }
  return keys;
}

/// Reads the files that one scene's `test` names.
class OwnSourceReader {
 public:
  OwnSourceReader(const fs::path& scene, const spec::Document& document, assets::Library& library,
                  std::set<fs::path>& files)
      : scene_(scene), document_(document), library_(library), files_(files), reader_(document) {}

  data::Sources read(const scene::TestData& named, const data::Variables& variables,
                     std::vector<std::string_view> expected) && {
    data::Sources sources;
    for (const spec::Value& values : named.vars.each)
      attempt(values, [&] { sources.files.push_back(values_of(values)); });
    for (const spec::Value& name : named.data.each)
      attempt(name, [&] { sources.tables.push_back(table_of(name, expected, named.encoding)); });
    for (const spec::Member& list : named.list.each) {
      const data::Datum* const model = variables.default_of(list.key);
      if (model == nullptr) {
        reader_.fail_at(list.offset, "unknown variable" + spelling_hint(list.key, variables.names()));
        continue;
      }
      const data::Datum sample = model->items.empty() ? data::Datum() : model->items.front();
      expected.assign(sample.keys.begin(), sample.keys.end());
      if (expected.empty()) expected.emplace_back(list.key);
      attempt(list.value,
              [&] { sources.lists.push_back({list.key, table_of(list.value, expected, named.encoding), sample}); });
    }
    reader_.finish();
    return sources;
  }

 private:
  template <class Step>
  void attempt(const spec::Value& name, const Step& step) {
    try {
      step();
    } catch (const Error& error) {
      reader_.fail(name, error);
    }
  }

  /// Standard input or a pipe could keep a run waiting for ever.
  void admit(const fs::path& path) {
    std::error_code absent;
    if (is_standard_stream(path) || (!library_.has_file(path) && fs::is_other(path, absent)))
      throw bad_input("cannot read: it is not a file").at({.file = path.string()});
    if (settled(path) != settled(scene_)) files_.insert(settled(path));
  }

  spec::Document values_of(const spec::Value& values) {
    if (values.is_object()) {
      spec::Document part{document_.name, document_.text, values};
      part.root.mark_as_data();
      return part;
    }
    const fs::path path = scene_.parent_path() / values.string();
    admit(path);
    return spec::parse_json(read_file(path), path.string());
  }

  data::Table table_of(const spec::Value& name, std::span<const std::string_view> expected,
                       const std::string& encoding) {
    const jobs::TableSource source = jobs::TableSource::parse(scene_.parent_path() / name.string());
    admit(source.path);
    data::Table table = source.read(library_.root(), expected, encoding);
    for (std::size_t row = 0; table.has_row_files() && row < table.row_count(); ++row) admit(table.place_of(row).file);
    return table;
  }

  const fs::path& scene_;
  const spec::Document& document_;
  assets::Library& library_;
  std::set<fs::path>& files_;
  spec::Reader reader_;
};

}  // namespace

SuiteData::SuiteData(const TestRequest& request, jobs::FoundInputs& found, jobs::Loader& loader)
    : request_(request), loader_(loader) {
  for (const jobs::Input& input : found.inputs) {
    const auto [entry, is_new] = scenes_.try_emplace(input.path);
    try {
      if (is_new && input.kind == jobs::InputKind::scene) read_own(input.path, entry->second);
    } catch (const Error& error) {
      entry->second.error = error;
    }
  }
  if (files_.empty()) return;
  // A table may have `nodes`, a file of values may have a `size`, and JSON Lines do not parse as one document.
  const auto is_data = [&](const fs::path& path) { return files_.contains(settled(path)); };
  std::erase_if(found.inputs, [&](const jobs::Input& input) { return !input.is_named && is_data(input.path); });
  std::erase_if(found.failures, [&](const jobs::InputFailure& failure) { return is_data(failure.path); });
}

void SuiteData::read_own(const fs::path& scene, SceneData& data) {
  const std::shared_ptr<const spec::Document> document = loader_.document(scene);
  const spec::Value keys = data_keys_of(*document);
  data.has_variables = document->root.find("variables") != nullptr || document->root.find("include") != nullptr;
  if (keys.members().empty()) return;
  spec::Reader reader(*document);
  scene::TestData named;
  spec::read(reader, keys, named);
  reader.finish();
  for (const spec::Value& key : named.key.each) data.keys.push_back(key.string());

  const data::Variables variables = loader_.template_of(scene)->variables();
  std::vector<std::string_view> expected = variables.names();
  expected.insert(expected.end(), data.keys.begin(), data.keys.end());
  data::Sources own = OwnSourceReader(scene, *document, loader_.library(), files_).read(named, variables, expected);
  data.warnings = own.check_names(variables.names(), data.keys);
  own.combinations();
  data.has_own_tables = !own.tables.empty();
  data.own = std::move(own);
}

std::shared_ptr<const data::Sources> SuiteData::choose(const jobs::Input& input, const data::Sources& given) {
  SceneData& data = scenes_.at(input.path);
  data::Variables variables;
  try {
    if (!given.tables.empty() && !data.error) variables = loader_.template_of(input.path)->variables();
  } catch (const Error& error) {
    data.error = error;
  }
  const std::vector<std::string_view> names = variables.names();
  std::vector<std::size_t> used;
  for (std::size_t table = 0; table < given.tables.size(); ++table) {
    if (given.tables[table].has_any_column(names)) used.push_back(table);
  }
  tables_used_.insert(used.begin(), used.end());

  const auto is_given = [&](const data::Table& table) {
    return std::ranges::any_of(
        names, [&](std::string_view name) { return table.find_column(name) && has_column(given, name); });
  };
  const auto joined = [&] {
    data::Sources all = data.own;
    data.leaves_out_own_table = std::erase_if(all.tables, is_given) > 0;
    for (const std::size_t table : used) all.tables.push_back(given.tables[table]);
    all.files.insert(all.files.end(), given.files.begin(), given.files.end());
    all.lists.insert(all.lists.end(), given.lists.begin(), given.lists.end());
    all.settings = given.settings;
    return std::make_shared<const data::Sources>(std::move(all));
  };
  std::shared_ptr<const data::Sources> chosen;
  if (data.has_own_tables || !data.own.files.empty() || !data.own.lists.empty()) {
    chosen = joined();
  } else if (used.size() < given.tables.size()) {
    if (!shared_.contains(used)) shared_.emplace(used, joined());
    chosen = shared_.at(used);
  }
  choose_keys(input, chosen ? *chosen : given, data);
  return chosen;
}

void SuiteData::choose_keys(const jobs::Input& input, const data::Sources& sources, SceneData& data) {
  const auto is_lacking = [&](const std::string& key) { return !has_column(sources, key); };
  std::vector<std::string> flagged = request_.keys;
  std::erase_if(flagged, is_lacking);
  keys_used_.insert(flagged.begin(), flagged.end());
  if (!flagged.empty()) data.keys = std::move(flagged);
  if (sources.tables.empty() || data.leaves_out_own_table) std::erase_if(data.keys, is_lacking);
  const auto lacking = std::ranges::find_if(data.keys, is_lacking);
  if (lacking == data.keys.end()) return;
  const std::shared_ptr<const spec::Document> document = loader_.document(input.path);
  const std::string message = fmt::format("no table of this scene has the column {}{}", in_quotes(*lacking),
                                          spelling_hint(*lacking, sources.names()));
  data.error.emplace(Fault::input,
                     document->locate({{document->root.place_of("test").place_of("key").offset(), message}}));
}

std::vector<Diagnostic> SuiteData::check_flags() const {
  if (std::ranges::any_of(scenes_, [](const auto& scene) { return scene.second.error.has_value(); })) return {};
  for (const std::string& key : request_.keys) {
    if (!keys_used_.contains(key)) throw bad_input("--key: no table of the run has the column {}", in_quotes(key));
  }
  std::vector<Diagnostic> warnings;
  for (std::size_t table = 0; table < request_.variables.tables.size(); ++table) {
    if (tables_used_.contains(table)) continue;
    warnings.push_back({{.file = input_label(request_.variables.tables[table].path)},
                        "no scene of the run has a variable that this table sets"});
  }
  return warnings;
}

std::string key_of_row(const data::Sources& sources, std::size_t combination, const std::vector<std::string>& keys) {
  const std::vector<std::size_t> rows = sources.rows_of(combination);
  std::string whole;
  const auto add = [&](std::string_view part) { whole += fmt::format("{}{}", whole.empty() ? "" : "-", part); };
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const data::Table& table = sources.tables[i];
    table.check_row(rows[i]);
    bool is_named = table.row_count() == 1;
    for (const std::string& key : keys) {
      const std::optional<std::size_t> column = table.find_column(key);
      if (!column) continue;
      const data::Cell cell = table.cell(rows[i], *column);
      const std::string_view text = trimmed(cell.text);
      if (text.empty() || (cell.is_json && (text.starts_with('[') || text.starts_with('{')))) {
        const std::string message = fmt::format("the key {} is {}, so it cannot name the row's golden", in_quotes(key),
                                                text.empty() ? "empty" : "a list or an object");
        throw Error(Fault::input, {table.about(rows[i], message, cell)});
      }
      add(text);
      is_named = true;
    }
    if (!is_named) add(std::to_string(rows[i] + 1));
  }
  return whole;
}

}  // namespace offstage::golden
