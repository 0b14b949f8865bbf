#include "golden/reports/phrases.hpp"

#include <algorithm>
#include <array>

#include "base/printable.hpp"
#include "base/spelling.hpp"

namespace offstage::golden {
namespace {

constexpr std::size_t longest_list = 8;

/// `nodes back, button changed`, or nothing if no node had that change.
std::string nodes_line(const std::vector<ChangedNode>& nodes, Change change) {
  std::string ids;
  std::size_t count = 0;
  for (const ChangedNode& node : nodes) {
    if (node.change == change && ++count <= longest_list) ids += (count == 1 ? "" : ", ") + printable(node.id);
  }
  if (count == 0) return {};
  if (count > longest_list) ids += fmt::format(" and {} more", count - longest_list);
  return fmt::format("{} {} {}", count == 1 ? "node" : "nodes", ids, name_of(change));
}

}  // namespace

std::string_view name_of(Status status) {
  constexpr std::array<std::string_view, 5> names{"passed", "failed", "missing", "updated", "error"};
  return names.at(static_cast<std::size_t>(status));
}

std::string_view name_of(Change change) {
  constexpr std::array<std::string_view, 3> names{"changed", "added", "removed"};
  return names.at(static_cast<std::size_t>(change));
}

std::string_view name_of(Cause::Kind kind) {
  constexpr std::array<std::string_view, 7> names{"file",  "atlas_frame", "font",   "driver",
                                                  "scene", "program",     "library"};
  return names.at(static_cast<std::size_t>(kind));
}

bool is_trouble(const TestResult& test) { return test.status != Status::passed && test.status != Status::updated; }

std::size_t count_of(Status status, const Results& results) {
  return static_cast<std::size_t>(std::ranges::count(results.tests, status, &TestResult::status));
}

std::string summary_of(const Results& results) {
  std::string summary;
  const std::size_t errors = count_of(Status::error, results) + results.errors.size();
  if (errors > 0) summary += counted(errors, "error") + ", ";
  for (const Status status : {Status::failed, Status::missing, Status::updated}) {
    const std::size_t count = count_of(status, results);
    if (count > 0) summary += fmt::format("{} {}, ", count, name_of(status));
  }
  summary += fmt::format("{} passed", count_of(Status::passed, results));
  if (results.orphans.empty()) return summary;
  return summary + ", " + counted(results.orphans.size(), "orphan") + (results.orphans_were_pruned ? " pruned" : "");
}

bool is_summary(std::string_view text) {
  constexpr std::array<std::string_view, 10> nouns{" error",         " errors",        " failed", " missing",
                                                   " updated",       " passed",        " orphan", " orphans",
                                                   " orphan pruned", " orphans pruned"};
  for (std::size_t start = 0; start <= text.size();) {
    const std::string_view part = text.substr(start, text.find(", ", start) - start);
    const std::size_t digits = std::min(part.find_first_not_of("0123456789"), part.size());
    if (digits == 0 || std::ranges::count(nouns, part.substr(digits)) == 0) return false;
    start += part.size() + 2;
  }
  return text.find(" passed") != std::string_view::npos;
}

std::string headline_of(const TestResult& test) {
  if (test.error && !test.error->diagnostics().empty()) return printable(test.error->diagnostics().front().text());
  if (test.comparison) return image::describe(*test.comparison);
  if (!test.note.empty()) return printable(test.note);
  return test.status == Status::missing ? "there is no " + printable(test.golden.string()) : "";
}

std::string sentence_of(const Cause& cause) {
  return printable(cause.name + (cause.name.empty() || cause.detail.empty() ? "" : " ") + cause.detail);
}

std::vector<std::string> reasons_of(const TestResult& test) {
  std::vector<std::string> lines;
  for (const Change change : {Change::changed, Change::added, Change::removed}) {
    if (std::string line = nodes_line(test.nodes, change); !line.empty()) lines.push_back(std::move(line));
  }
  const std::size_t shown = std::min(test.causes.size(), longest_list);
  for (std::size_t i = 0; i < shown; ++i) lines.push_back(sentence_of(test.causes[i]));
  if (shown < test.causes.size()) lines.push_back("and " + counted(test.causes.size() - shown, "more cause"));
  if (!test.note.empty() && (test.error || test.comparison)) lines.push_back(printable(test.note));
  return lines;
}

std::vector<std::string> lines_of(const Error& error) {
  std::vector<std::string> lines;
  for (const Diagnostic& diagnostic : error.diagnostics()) lines.push_back(printable(diagnostic.text()));
  return lines;
}

}  // namespace offstage::golden
