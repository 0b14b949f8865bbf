#include "golden/reports/phrases.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <set>

#include "base/strings/printable.hpp"
#include "base/strings/spelling.hpp"
#include "golden/record/values.hpp"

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

/// `button: fill was "royalblue"; it is now "tomato"`
std::string change_line(const KeyChange& change) {
  const auto [from, to] = contrast(change.from, change.to);
  const std::string key = fmt::format("{}: {}", change.node.empty() ? "the scene" : change.node, change.key);
  if (change.from == change.to) return printable(key + " changed");
  const auto or_unset = [](const std::string& json) { return json == "null" ? "not set" : json; };
  return printable(fmt::format("{} was {}; it is now {}", key, or_unset(from), or_unset(to)));
}

std::string shift_line(image::Shift shift) {
  std::string ways;
  if (shift.dx != 0) ways = fmt::format("{} px {}", std::abs(shift.dx), shift.dx < 0 ? "left" : "right");
  if (shift.dy != 0)
    ways += fmt::format("{}{} px {}", ways.empty() ? "" : " and ", std::abs(shift.dy), shift.dy < 0 ? "up" : "down");
  return "the whole picture moved " + ways;
}

std::string row_change_phrase(const image::RowChange& change) {
  return fmt::format("{} of pixels {} at y {}",
                     counted(static_cast<std::size_t>(std::max(change.inserted, change.removed)), "row"),
                     change.inserted > 0 ? "inserted" : "removed", change.at);
}

std::string region_phrase(const PixelRect& rect) {
  return fmt::format("{},{},{},{}", rect.x, rect.y, rect.width, rect.height);
}

template <class Item, class Phrase>
std::string first_few(const std::vector<Item>& items, const Phrase& phrase_of) {
  constexpr std::size_t few = 4;
  std::string line;
  for (std::size_t i = 0; i < std::min(items.size(), few); ++i) line += (i == 0 ? "" : "; ") + phrase_of(items[i]);
  return items.size() > few ? fmt::format("{}; and {} more", line, items.size() - few) : line;
}

}  // namespace

std::string_view name_of(Status status) { return status_names.at(static_cast<std::size_t>(status)); }

std::string_view name_of(Change change) { return change_names.at(static_cast<std::size_t>(change)); }

std::string_view name_of(Cause::Kind kind) { return cause_names.at(static_cast<std::size_t>(kind)); }

std::string_view unpaired_note(bool has_expected) {
  return has_expected ? "only the first folder has it" : "it is new: only the second folder has it";
}

std::string_view label_of(const TestResult& test) {
  return test.status == Status::missing && test.note == unpaired_note(false) ? "new" : name_of(test.status);
}

bool is_trouble(const TestResult& test) {
  return test.status == Status::failed || test.status == Status::missing || test.status == Status::error;
}

std::size_t count_of(Status status, const Results& results) {
  return static_cast<std::size_t>(std::ranges::count(results.tests, status, &TestResult::status));
}

std::string summary_of(const Results& results) {
  std::string summary;
  const std::size_t errors = count_of(Status::error, results) + results.errors.size();
  if (errors > 0) summary += counted(errors, "error") + ", ";
  for (const std::string_view label : {"failed", "missing", "new", "updated", "added", "removed"}) {
    const auto count = std::ranges::count(results.tests, label, [](const TestResult& test) { return label_of(test); });
    if (count > 0) summary += fmt::format("{} {}, ", count, label);
  }
  summary += fmt::format("{} passed", count_of(Status::passed, results));
  if (results.orphans.empty()) return summary;
  return summary + ", " + counted(results.orphans.size(), "orphan") + (results.orphans_were_pruned ? " pruned" : "");
}

bool is_summary(std::string_view text) {
  constexpr std::array<std::string_view, 13> nouns{
      " error",   " errors",        " failed",         " missing", " updated", " passed", " orphan",
      " orphans", " orphan pruned", " orphans pruned", " added",   " removed", " new"};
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
  if (!test.renamed_from.empty() && test.comparison && test.comparison->passed()) return "only its name has changed";
  if (test.comparison) return image::describe(*test.comparison);
  if (!test.note.empty()) return printable(test.note);
  if (test.status == Status::added) return "the revision has no picture of it";
  if (test.status == Status::removed) return "only the revision has it";
  return test.status == Status::missing ? "there is no " + printable(test.golden.string()) : "";
}

std::string sentence_of(const Cause& cause) {
  return printable(cause.name + (cause.name.empty() || cause.detail.empty() ? "" : " ") + cause.detail);
}

std::vector<std::string> lines_of(const image::Breakdown& breakdown) {
  const std::string regions =
      counted(breakdown.regions.size(), "region") + ": " + first_few(breakdown.regions, region_phrase);
  // A lone region is the headline's bounds.
  if (!breakdown.has_movement())
    return breakdown.regions.size() > 1 ? std::vector{"in " + regions} : std::vector<std::string>();
  return {breakdown.shift ? shift_line(*breakdown.shift) : first_few(breakdown.rows, row_change_phrase),
          breakdown.regions.empty() ? "besides that, nothing differs" : "besides that, it differs in " + regions};
}

std::vector<std::string> reasons_of(const TestResult& test) {
  std::vector<std::string> lines;
  if (!test.renamed_from.empty()) lines.push_back("renamed from " + printable(test.renamed_from));
  std::set<Change> told;
  for (const ChangedNode& node : test.nodes) {
    if (told.insert(node.change).second) lines.push_back(nodes_line(test.nodes, node.change));
  }
  const std::size_t keys = std::min(test.changes.size(), longest_list);
  for (std::size_t i = 0; i < keys; ++i) lines.push_back(change_line(test.changes[i]));
  if (keys < test.changes.size()) lines.push_back("and " + counted(test.changes.size() - keys, "more key"));
  const std::size_t shown = std::min(test.causes.size(), longest_list);
  for (std::size_t i = 0; i < shown; ++i) lines.push_back(sentence_of(test.causes[i]));
  if (shown < test.causes.size()) lines.push_back("and " + counted(test.causes.size() - shown, "more cause"));
  for (std::string& line : lines_of(test.breakdown)) lines.push_back(std::move(line));
  if (!test.note.empty() && (test.error || test.comparison)) lines.push_back(printable(test.note));
  return lines;
}

std::vector<std::string> lines_of(const Error& error) {
  std::vector<std::string> lines;
  for (const Diagnostic& diagnostic : error.diagnostics()) lines.push_back(printable(diagnostic.text()));
  return lines;
}

}  // namespace offstage::golden
