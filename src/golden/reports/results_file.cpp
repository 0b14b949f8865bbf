#include "golden/reports/results_file.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/limits.hpp"
#include "base/strings/printable.hpp"
#include "golden/reports/phrases.hpp"
#include "golden/reports/text_reports.hpp"
#include "jobs/failure.hpp"
#include "spec/codec.hpp"
#include "spec/json.hpp"

namespace offstage::golden {
namespace {

using spec::Value;

/// JSON cannot hold every file's name, so one that is not plain text is a list of bytes.
Value exact_json(const std::string& text) {
  const ByteView bytes = as_bytes(text);
  return printable(text) == text ? Value(text) : Value::array({bytes.begin(), bytes.end()});
}

template <class Items, class Write>
Value list_json(const Items& items, const Write& write) {
  Value list = Value::array();
  for (const auto& item : items) list.push(write(item));
  return list;
}

Value exact_paths_json(const std::vector<std::filesystem::path>& paths) {
  return list_json(paths, [](const std::filesystem::path& path) { return exact_json(path.native()); });
}

Value whole_error_json(const Error& error) {
  return Value::object(
      {{"status", static_cast<int>(error.fault())}, {"messages", spec::diagnostics_json(error.diagnostics())}});
}

Value whole_node_json(const ChangedNode& node) {
  Value entry = Value::object({{"id", node.id}, {"change", name_of(node.change)}});
  if (node.bounds) entry.set("bounds", json_of(*node.bounds));
  if (node.golden_bounds) entry.set("golden_bounds", json_of(*node.golden_bounds));
  return entry;
}

/// What the JSON report shortens or leaves out.
Value whole_test_json(const TestResult& test) {
  Value details = Value::object();
  for (const auto& [key, text] :
       {std::pair("name", &test.name), {"input", &test.input.native()}, {"golden", &test.golden.native()}}) {
    if (printable(*text) != *text) details.set(key, exact_json(*text));
  }
  if (!test.nodes.empty()) details.set("nodes", list_json(test.nodes, whole_node_json));
  if (!test.accept.empty()) details.set("accept", list_json(test.accept, exact_json));
  if (test.comparison) details.set("allowed_pixels", test.comparison->allowed_pixels);
  if (test.error) details.set("error", whole_error_json(*test.error));
  return json_of(test).set("details", std::move(details));
}

/// It gives up at the first flaw: nobody mends this file by hand.
class ResultsReader {
 public:
  explicit ResultsReader(const spec::Document& document) : root_(document.root), reader_(document) {}

  ResultsFile file() {
    if (const int version = read<int>(root_, "offstage_results"); version != ResultsFile::format_version) {
      reader_.fail(root_, "it is in format version {}, and this offstage reads version {}", version,
                   ResultsFile::format_version);
      reader_.give_up();
    }
    ResultsFile file{{.tests = list(root_, "tests", &ResultsReader::test)}};
    Results& results = file.results;
    const Value& details = member(root_, "details");
    for (std::string& path : list(details, "orphans", &ResultsReader::exact)) results.orphans.emplace_back(path);
    for (std::string& path : list(details, "strays", &ResultsReader::exact)) results.strays.emplace_back(path);
    results.orphans_were_pruned = read<bool>(root_, "pruned");
    results.errors = list(details, "errors", &ResultsReader::error);
    results.warnings = list(details, "warnings", &ResultsReader::diagnostic);
    const auto [number, count] = read<std::array<std::int64_t, 2>>(details, "shard", {.min = 1});
    require(number <= count, member(details, "shard"), "a shard's number and then their count");
    results.part = {number - 1, count, read<std::string>(details, "run")};
    for (std::string& name : list(details, "pictures", &ResultsReader::exact)) file.pictures.insert(std::move(name));
    const Value counts = json_counts(results);
    for (const spec::Member& each : counts.members()) {
      require(read<double>(root_, each.key) == each.value.number(), member(root_, each.key),
              each.value.describe() + ", as many as it lists");
    }
    return file;
  }

 private:
  static constexpr spec::Range pixels{.min = 0, .max = limits::picture_pixels};

  void require(bool is_sound, const Value& value, std::string_view expected) {
    if (is_sound) return;
    reader_.fail_expecting(value, expected);
    reader_.give_up();
  }

  const Value& member(const Value& object, std::string_view key) {
    if (const Value* const value = object.find(key)) return *value;
    reader_.fail(object, "it lacks \"{}\"", key);
    reader_.give_up();
  }

  template <class T>
  T as(const Value& value, const spec::Range& range = {}) {
    T result{};
    spec::read(reader_, value, result, range);
    if (reader_.failures() > 0) reader_.give_up();
    return result;
  }

  template <class T>
  T read(const Value& object, std::string_view key, const spec::Range& range = {}) {
    return as<T>(member(object, key), range);
  }

  template <class T>
  T read_if_there(const Value& object, std::string_view key, const spec::Range& range = {}) {
    return object.find(key) != nullptr ? read<T>(object, key, range) : T{};
  }

  template <class Enum>
  Enum choice(const Value& object, std::string_view key, std::span<const std::string_view> names) {
    const std::optional<std::size_t> index = spec::read_choice(reader_, member(object, key), names);
    if (!index) reader_.give_up();
    return static_cast<Enum>(*index);
  }

  template <class T>
  std::vector<T> list(const Value& object, std::string_view key, T (ResultsReader::*read_item)(const Value&)) {
    const Value& value = member(object, key);
    require(value.is_array(), value, "a list");
    std::vector<T> items;
    for (const Value& item : value.items()) items.push_back((this->*read_item)(item));
    return items;
  }

  template <class T>
  std::vector<T> list_if_there(const Value& object, std::string_view key, T (ResultsReader::*read_item)(const Value&)) {
    return object.find(key) != nullptr ? list(object, key, read_item) : std::vector<T>();
  }

  std::string exact(const Value& value) {
    if (!value.is_array()) return as<std::string>(value);
    std::string text;
    for (const int byte : as<std::vector<int>>(value, {.min = 0, .max = 255})) text += static_cast<char>(byte);
    return text;
  }

  PixelRect rect(const Value& value) {
    const auto [x, y, width, height] = as<std::array<int, 4>>(value, pixels);
    return {x, y, width, height};
  }

  std::optional<PixelRect> rect_if_there(const Value& object, std::string_view key) {
    return object.find(key) != nullptr ? std::optional(rect(member(object, key))) : std::nullopt;
  }

  PixelSize size(const Value& object, std::string_view key) {
    const auto [width, height] = read<std::array<int, 2>>(object, key, pixels);
    return {width, height};
  }

  Diagnostic diagnostic(const Value& value) {
    return {{read_if_there<std::string>(value, "file"), read_if_there<int>(value, "line"),
             read_if_there<int>(value, "column"), read_if_there<std::string>(value, "pointer")},
            read<std::string>(value, "message")};
  }

  Error error(const Value& value) {
    std::vector<Diagnostic> diagnostics = list(value, "messages", &ResultsReader::diagnostic);
    require(!diagnostics.empty(), value, "an error with a message");
    return {static_cast<Fault>(read<int>(value, "status", {.min = 2, .max = 3})), std::move(diagnostics)};
  }

  ChangedNode node(const Value& value) {
    return {read<std::string>(value, "id"), choice<Change>(value, "change", change_names),
            rect_if_there(value, "bounds"), rect_if_there(value, "golden_bounds")};
  }

  Cause cause(const Value& value) {
    return {choice<Cause::Kind>(value, "kind", cause_names), read<std::string>(value, "name"),
            read<std::string>(value, "detail")};
  }

  KeyChange key_change(const Value& value) {
    return {read<std::string>(value, "node"), read<std::string>(value, "key"), spec::write_json(member(value, "from")),
            spec::write_json(member(value, "to"))};
  }

  image::RowChange row_change(const Value& value) {
    return {read<int>(value, "at", pixels), read_if_there<int>(value, "inserted", pixels),
            read_if_there<int>(value, "removed", pixels)};
  }

  image::Comparison comparison(const Value& value, const Value& details) {
    return {size(value, "expected_size"),
            size(value, "actual_size"),
            read<std::int64_t>(value, "different_pixels", {.min = 0}),
            read<std::int64_t>(details, "allowed_pixels", {.min = 0}),
            read<int>(value, "max_delta", {.min = 0, .max = 255}),
            rect_if_there(value, "bounds").value_or(PixelRect{}),
            read_if_there<std::int64_t>(value, "ignored_pixels", {.min = 0})};
  }

  image::Breakdown breakdown(const Value& value, const image::Comparison& comparison) {
    image::Breakdown found{.regions = list_if_there(value, "regions", &ResultsReader::rect),
                           .rows = list_if_there(value, "rows", &ResultsReader::row_change)};
    if (value.find("shift") != nullptr) {
      const auto [dx, dy] = read<std::array<int, 2>>(value, "shift", {.min = -pixels.max, .max = pixels.max});
      found.shift = {dx, dy};
    }
    std::int64_t inserted = 0;
    std::int64_t removed = 0;
    for (const image::RowChange& change : found.rows) {
      inserted += change.inserted;
      removed += change.removed;
    }
    require(inserted <= comparison.actual_size.height && removed <= comparison.expected_size.height,
            value.place_of("rows"), "no more rows than the pictures have");
    return found;
  }

  TestResult test(const Value& value) {
    const Value& details = member(value, "details");
    const auto text = [&](std::string_view key) {
      return exact(member(details.find(key) != nullptr ? details : value, key));
    };
    TestResult result{.name = text("name"),
                      .status = choice<Status>(value, "status", status_names),
                      .input = text("input"),
                      .golden = text("golden"),
                      .note = read_if_there<std::string>(value, "note")};
    if (value.find("different_pixels") != nullptr) {
      result.comparison = comparison(value, details);
      result.breakdown = breakdown(value, *result.comparison);
    }
    if (result.status == Status::error) result.error = error(member(details, "error"));
    result.nodes = list_if_there(details, "nodes", &ResultsReader::node);
    result.causes = list(value, "causes", &ResultsReader::cause);
    result.accept = list_if_there(details, "accept", &ResultsReader::exact);
    result.changes = list(value, "changes", &ResultsReader::key_change);
    result.renamed_from = read_if_there<std::string>(value, "renamed_from");
    return result;
  }

  const Value& root_;
  spec::Reader reader_;
};

}  // namespace

std::string results_file_text(const Results& results, const std::set<std::string>& pictures) {
  Value root = json_counts(results);
  root.set("pruned", results.orphans_were_pruned).set("tests", list_json(results.tests, whole_test_json));
  root.set("details", Value::object({{"shard", Value::array({results.part.index + 1, results.part.count})},
                                     {"run", results.part.run},
                                     {"orphans", exact_paths_json(results.orphans)},
                                     {"strays", exact_paths_json(results.strays)},
                                     {"errors", list_json(results.errors, whole_error_json)},
                                     {"warnings", spec::diagnostics_json(results.warnings)},
                                     {"pictures", list_json(pictures, exact_json)}}));
  return fmt::format("{}{},{}\n", ResultsFile::opening, ResultsFile::format_version, spec::write_json(root).substr(1));
}

ResultsFile read_results_file(ByteView bytes, const std::filesystem::path& path) {
  try {
    const spec::Document document = spec::parse_json(bytes, path.string());
    return ResultsReader(document).file();
  } catch (const Error& error) {
    throw jobs::prefixed("the results are damaged or not offstage's: ", error);
  }
}

}  // namespace offstage::golden
