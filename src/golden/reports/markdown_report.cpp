#include <algorithm>
#include <array>

#include "base/strings/printable.hpp"
#include "golden/record/values.hpp"
#include "golden/reports/phrases.hpp"
#include "golden/reports/text_reports.hpp"

namespace offstage::golden {
namespace {

// GitHub refuses a comment of over 65,536 characters. The table and the five lists stay under that together.
constexpr std::size_t table_bytes = 30'000;
constexpr std::size_t list_bytes = 6'000;
constexpr std::size_t span_bytes = 300;

constexpr std::string_view heading = "## Pictures: ";
constexpr std::string_view table_header = "| Test | Status | What | Why |";
/// How the sections' titles start.
constexpr std::array<std::string_view, 7> titles{
    "### Errors",         "### To accept the changes",       "### Updated", "### Pruned",
    "### Orphans, which", "### Pictures that no test makes", "### Warnings"};

/// More backticks than `text` has in a row.
std::string fence_for(std::string_view text, std::size_t min) {
  std::string fence(min, '`');
  while (text.find(fence) != std::string_view::npos) fence += '`';
  return fence;
}

/// Only in a code span is text safe from links, mentions and emoji, which no backslash stops.
std::string code(std::string_view raw) {
  if (raw.empty()) return {};
  const std::string text = cut_after(printable(raw), span_bytes);
  const std::string fence = fence_for(text, 1);
  return fence.size() > 1 ? fmt::format("{0} {1} {0}", fence, text) : fence + text + fence;
}

/// A bar ends a cell even in a code span. Parsers disagree on a backslash before an escaped bar, so none is left.
std::string cell(std::string_view raw) {
  std::string text;
  for (const char letter : code(raw)) {
    if (letter == '|') text += text.ends_with('\\') ? " \\" : "\\";
    text += letter;
  }
  return text;
}

/// As many whole lines as fit, and then how many did not.
struct Excerpt {
  std::string text;
  std::string rest;

  Excerpt(const std::vector<std::string>& lines, std::size_t max_bytes) {
    std::size_t count = 0;
    while (count < lines.size() && text.size() + lines[count].size() < max_bytes) text += lines[count++] + '\n';
    if (count < lines.size()) rest = fmt::format("\n{} more left out.\n", lines.size() - count);
  }
};

std::string row_of(const TestResult& test) {
  std::string reasons;
  for (const std::string& reason : reasons_of(test)) reasons += (reasons.empty() ? "" : "<br>") + cell(reason);
  const bool has_only_our_words = test.comparison && !test.error;
  return fmt::format("| {} | {} | {} | {} |", cell(test.name), label_of(test),
                     has_only_our_words ? headline_of(test) : cell(headline_of(test)), reasons);
}

std::string table_of(const Results& results) {
  std::vector<std::string> rows;
  for (const Status status : {Status::error, Status::failed, Status::missing, Status::added, Status::removed}) {
    for (const TestResult& test : results.tests) {
      if (test.status == status) rows.push_back(row_of(test));
    }
  }
  if (rows.empty()) return {};
  const Excerpt table(rows, table_bytes);
  return fmt::format("\n{}\n|---|---|---|---|\n{}{}", table_header, table.text, table.rest);
}

std::string section(std::string_view title, const std::vector<std::string>& lines) {
  if (lines.empty()) return {};
  Excerpt list(lines, list_bytes);
  // Text that is mostly backticks needs two fences as long as itself.
  if (fence_for(list.text, 3).size() > 100) list = Excerpt(lines, list_bytes / 3);
  return fmt::format("\n### {0}\n\n{1}\n{2}{1}\n{3}", title, fence_for(list.text, 3), list.text, list.rest);
}

}  // namespace

std::string markdown_report(const Results& results) {
  std::vector<std::string> commands;
  std::vector<std::string> updated;
  for (const TestResult& test : results.tests) {
    if (test.status == Status::updated) updated.push_back(printable(test.name));
    if (!is_trouble(test) || test.accept.empty()) continue;
    std::string command = shell_line(test.accept);
    if (commands.empty() || commands.back() != command) commands.push_back(std::move(command));
  }
  std::vector<std::string> errors;
  for (const Error& error : results.errors) std::ranges::move(lines_of(error), std::back_inserter(errors));
  std::vector<std::string> warnings;
  for (const Diagnostic& warning : results.warnings) warnings.push_back(printable(warning.text()));
  std::vector<std::string> orphans;
  for (const std::filesystem::path& orphan : results.orphans) orphans.push_back(printable(orphan.string()));
  std::vector<std::string> strays;
  for (const std::filesystem::path& stray : results.strays) strays.push_back(printable(stray.string()));

  return std::string(heading) + summary_of(results) + '\n' + table_of(results) + section("Errors", errors) +
         section("To accept the changes", commands) + section("Updated", updated) +
         section(results.orphans_were_pruned ? "Pruned" : "Orphans, which `--prune` deletes", orphans) +
         section("Pictures that no test makes, which are kept", strays) + section("Warnings", warnings);
}

bool is_markdown_report(std::string_view text) {
  const auto take_line = [&] {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    return line;
  };
  if (!text.starts_with(heading) || !is_summary(take_line().substr(heading.size()))) return false;
  while (!text.empty()) {
    const std::string_view line = take_line();
    if (line == table_header) {
      while (text.starts_with('|')) take_line();
    } else if (std::ranges::any_of(titles, [&](std::string_view title) { return line.starts_with(title); })) {
      if (!take_line().empty() || !text.starts_with("```")) return false;
      const std::string_view fence = take_line();
      while (!text.empty() && take_line() != fence) continue;
    } else if (!line.empty() && !line.ends_with(" more left out.")) {
      return false;
    }
  }
  return true;
}

}  // namespace offstage::golden
