#include "golden/reports/page_entries.hpp"

#include <algorithm>
#include <span>

#include "base/strings/printable.hpp"
#include "golden/reports/phrases.hpp"
#include "golden/reports/text_reports.hpp"

namespace offstage::golden {
namespace {

using spec::Value;

/// Sets `key` to the first items, and `more` to how many of each key are left.
template <class Item, class ToJson>
void set_list(Value& entry, Value& more, std::string_view key, const std::vector<Item>& items, const ToJson& to_json) {
  constexpr std::size_t max_items = 200;
  if (items.empty()) return;
  Value list = Value::array();
  for (const Item& item : std::span(items).first(std::min(items.size(), max_items))) list.push(to_json(item));
  entry.set(key, std::move(list));
  if (items.size() > max_items) more.set(key, items.size() - max_items);
}

Value changed_node_json(const ChangedNode& node) {
  Value entry = Value::object({{"id", printable(node.id)}, {"change", name_of(node.change)}});
  if (node.bounds) entry.set("bounds", json_of(*node.bounds));
  if (node.golden_bounds) entry.set("goldenBounds", json_of(*node.golden_bounds));
  return entry;
}

Value key_change_json(const KeyChange& change) {
  return Value::object({{"node", printable(change.node)},
                        {"key", printable(change.key)},
                        {"from", printable(change.from)},
                        {"to", printable(change.to)}});
}

Value row_change_json(const image::RowChange& change) {
  return Value::object({{"at", change.at}, {"inserted", change.inserted}, {"removed", change.removed}});
}

/// The words that pick one test stand apart, so that the page can join commands that differ only in those.
Value accept_json(std::span<const std::string> words) {
  const std::size_t own = words.size() > 2 && words[words.size() - 2] == "--only" ? 2 : 0;
  return Value::object(
      {{"command", shell_line(words.first(words.size() - own))}, {"only", shell_line(words.last(own))}});
}

std::vector<std::string> command_to_update(const TestResult& pair) {
  const bool is_wrong = pair.status == Status::failed || pair.status == Status::missing;
  if (std::error_code absent; !is_wrong || !std::filesystem::is_regular_file(pair.input, absent)) return {};
  const auto operand = [](const std::string& path) { return path.starts_with('-') ? "./" + path : path; };
  return {"offstage", "diff", operand(pair.golden), operand(pair.input), "--update"};
}

Value plain_entry(std::string_view name, std::string_view status, std::string headline) {
  return Value::object({{"name", printable(name)}, {"status", status}, {"headline", std::move(headline)}});
}

}  // namespace

Value page_entry(const TestResult& test, Tested tested) {
  Value entry = plain_entry(test.name, label_of(test), headline_of(test));
  if (!test.renamed_from.empty()) entry.set("renamedFrom", printable(test.renamed_from));
  if (test.status == Status::passed) return entry;
  entry.set("input", printable(test.input.string()));
  entry.set("golden", printable(test.golden.string()));
  Value more = Value::object();
  set_list(entry, more, "nodes", test.nodes, changed_node_json);
  set_list(entry, more, "changes", test.changes, key_change_json);
  set_list(entry, more, "causes", test.causes, sentence_of);
  set_list(entry, more, "regions", test.breakdown.regions, [](const PixelRect& region) { return json_of(region); });
  set_list(entry, more, "rows", test.breakdown.rows, row_change_json);
  if (!more.members().empty()) entry.set("more", std::move(more));
  if (const auto& shift = test.breakdown.shift) entry.set("shift", Value::array({shift->dx, shift->dy}));
  if (test.comparison && !test.comparison->bounds.empty()) entry.set("bounds", json_of(test.comparison->bounds));
  if (test.comparison || test.error) entry.set("note", printable(test.note));
  if (test.error) {
    const std::vector<std::string> lines = lines_of(*test.error);
    entry.set("errors", Value::array({lines.begin(), lines.end()}));
  }
  const std::vector<std::string> accept = tested == Tested::pairs ? command_to_update(test) : test.accept;
  if (!accept.empty()) entry.set("accept", accept_json(accept));
  return entry;
}

void add_run_entries(Value& entries, const Results& results) {
  for (const Error& error : results.errors)
    entries.push(page_entry({.name = "(the run)", .status = Status::error, .error = error}, Tested::scenes));
  for (const std::filesystem::path& orphan : results.orphans) {
    entries.push(results.orphans_were_pruned
                     ? plain_entry(orphan.string(), "pruned", "No test makes this golden any more, and it was deleted")
                     : plain_entry(orphan.string(), "orphan", std::string(orphan_phrase)));
  }
  for (const std::filesystem::path& stray : results.strays)
    entries.push(plain_entry(stray.string(), "warning", "No test makes this picture, but it may be another run's"));
  for (const Diagnostic& warning : results.warnings) {
    entries.push(plain_entry(warning.place.file.empty() ? "(the run)" : warning.place.file, "warning",
                             printable(warning.text())));
  }
}

}  // namespace offstage::golden
