#include "golden/reports/html_report.hpp"

#include <algorithm>

#include "base/base64.hpp"
#include "base/files.hpp"
#include "base/printable.hpp"
#include "golden/page_files.hpp"
#include "golden/reports/phrases.hpp"
#include "golden/reports/text_reports.hpp"
#include "spec/json.hpp"

namespace offstage::golden {
namespace {

using spec::Value;

constexpr std::size_t max_nodes = 200;

/// A block of text, which a browser neither decodes nor lays out until the page asks for it.
std::string picture_block(std::size_t index, std::string_view role, ByteView png) {
  if (png.empty()) return {};
  return fmt::format("<script type=\"text/plain\" id=\"{}-{}\">data:image/png;base64,{}</script>\n", role, index,
                     to_base64(png));
}

Value strings_json(const std::vector<std::string>& lines) { return Value::array({lines.begin(), lines.end()}); }

Value nodes_json(std::span<const ChangedNode> nodes) {
  Value list = Value::array();
  for (const ChangedNode& node : nodes.first(std::min(nodes.size(), max_nodes))) {
    Value entry = Value::object({{"id", printable(node.id)}, {"change", name_of(node.change)}});
    if (node.bounds) entry.set("bounds", json_of(*node.bounds));
    if (node.golden_bounds) entry.set("goldenBounds", json_of(*node.golden_bounds));
    list.push(std::move(entry));
  }
  return list;
}

Value entry_json(std::string_view name, std::string_view status, std::string headline) {
  return Value::object({{"name", printable(name)}, {"status", status}, {"headline", std::move(headline)}});
}

/// An `Entry` of page/entries.js.
Value test_json(const TestResult& test, bool is_left_out) {
  Value entry = entry_json(test.name, name_of(test.status), headline_of(test));
  if (!is_trouble(test)) return entry;
  entry.set("input", printable(test.input.string()));
  entry.set("golden", printable(test.golden.string()));
  entry.set("nodes", nodes_json(test.nodes));
  entry.set("nodeCount", test.nodes.size());
  Value causes = Value::array();
  for (const Cause& cause : test.causes) causes.push(sentence_of(cause));
  entry.set("causes", std::move(causes));
  if (test.comparison && !test.comparison->bounds.empty()) entry.set("bounds", json_of(test.comparison->bounds));
  if (test.comparison || test.error) entry.set("note", printable(test.note));
  if (test.error) entry.set("errors", strings_json(lines_of(*test.error)));
  if (!test.accept.empty()) entry.set("accept", shell_line(test.accept));
  if (is_left_out) entry.set("leftOut", true);
  return entry;
}

/// The tests come first, so that each has the index of its pictures.
std::string entries_block(const Results& results, const std::set<std::string>& left_out) {
  Value entries = Value::array();
  for (const TestResult& test : results.tests) entries.push(test_json(test, left_out.contains(test.name)));
  for (const Error& error : results.errors) {
    entries.push(test_json({.name = "(the run)", .status = Status::error, .error = error}, false));
  }
  for (const std::filesystem::path& orphan : results.orphans) {
    entries.push(results.orphans_were_pruned
                     ? entry_json(orphan.string(), "pruned", "No test makes this golden any more, and it was deleted")
                     : entry_json(orphan.string(), "orphan", std::string(orphan_phrase)));
  }
  for (const std::filesystem::path& stray : results.strays) {
    entries.push(entry_json(stray.string(), "warning", "No test makes this picture, but it may be another run's"));
  }
  for (const Diagnostic& warning : results.warnings) {
    entries.push(entry_json(warning.place.file.empty() ? "(the run)" : warning.place.file, "warning",
                            printable(warning.text())));
  }

  std::string block = R"(<script type="application/json" id="entries">)";
  // Without that sign no name can end the block.
  for (const char letter : spec::write_json(entries)) {
    block += letter == '<' ? std::string_view("\\u003c") : std::string_view(&letter, 1);
  }
  return block + "</script>\n";
}

}  // namespace

void HtmlReport::add(const std::string& test_name, Evidence evidence) {
  std::size_t size = 0;
  for (Bytes* const png : {&evidence.expected, &evidence.actual, &evidence.difference}) {
    png->shrink_to_fit();
    size += png->size();
  }
  Rank rank{size, test_name};
  const std::scoped_lock lock(mutex_);
  if (first_left_out_ && rank > *first_left_out_) {
    left_out_.insert(test_name);
    return;
  }
  if (kept_.emplace(std::move(rank), std::move(evidence)).second) bytes_ += size;
  while (bytes_ > budget_) {
    first_left_out_ = kept_.extract(std::prev(kept_.end())).key();
    bytes_ -= first_left_out_->first;
    left_out_.insert(first_left_out_->second);
  }
}

void HtmlReport::write(const std::filesystem::path& path, const Results& results) const {
  AtomicFile file(path);
  std::string_view rest = page::report_html;
  const auto put = [&](std::string_view text) { file.append(as_bytes(text)); };
  const auto copy_up_to = [&](std::string_view marker) {
    const std::size_t at = rest.find(marker);
    put(rest.substr(0, at));
    rest.remove_prefix(at + marker.size());
  };

  copy_up_to("<!-- summary -->");
  put(summary_of(results));
  copy_up_to("<!-- style -->");
  put(fmt::format("<style>\n{}</style>", page::report_css));
  copy_up_to("<!-- data -->");
  put(entries_block(results, left_out_));
  std::map<std::string_view, const Evidence*> by_name;
  for (const auto& [rank, evidence] : kept_) by_name.emplace(rank.second, &evidence);
  for (std::size_t index = 0; index < results.tests.size(); ++index) {
    const auto found = by_name.find(results.tests[index].name);
    if (found == by_name.end()) continue;
    put(picture_block(index, "expected", found->second->expected));
    put(picture_block(index, "actual", found->second->actual));
    put(picture_block(index, "difference", found->second->difference));
  }
  copy_up_to("<!-- scripts -->");
  for (const std::string_view script : {page::entries_js, page::list_js, page::stage_js, page::report_js}) {
    put(fmt::format("<script>\n{}</script>\n", script));
  }
  put(rest);
  file.commit();
}

}  // namespace offstage::golden
