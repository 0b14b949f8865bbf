#include <algorithm>

#include "base/strings/printable.hpp"
#include "base/strings/spelling.hpp"
#include "golden/reports/phrases.hpp"
#include "golden/reports/text_reports.hpp"

namespace offstage::golden {
namespace {

std::string line(std::string_view label, std::string_view text) { return fmt::format("{:<8} {}\n", label, text); }

std::string lines_about(const TestResult& test) {
  const std::string name = printable(test.name);
  if (test.status == Status::passed) return {};
  if (test.status == Status::updated && !test.renamed_from.empty())
    return line(name_of(test.status), name + ", renamed from " + printable(test.renamed_from));
  // An error's own words go to standard error.
  if (test.status == Status::updated || test.status == Status::error) return line(name_of(test.status), name);
  std::string text = line(label_of(test), name + ": " + headline_of(test));
  for (const std::string& reason : reasons_of(test)) text += line("", reason);
  if (!test.accept.empty()) text += line("", "to accept: " + shell_line(test.accept));
  return text;
}

/// One line for all, as a clock that is masked may be in every picture.
std::string line_about_ignored(const Results& results) {
  const auto count = std::ranges::count_if(results.tests, [](const TestResult& test) {
    return test.status == Status::passed && test.comparison && test.comparison->ignored_pixels > 0 &&
           test.comparison->max_delta == 0;
  });
  if (count == 0) return {};
  return line("ignored", fmt::format("in {}, all changes lie in ignored areas",
                                     counted(static_cast<std::size_t>(count), "picture")));
}

}  // namespace

std::string terminal_report(const Results& results) {
  std::string text;
  for (const TestResult& test : results.tests) text += lines_about(test);
  for (const std::filesystem::path& orphan : results.orphans) {
    text += line(results.orphans_were_pruned ? "pruned" : "orphan", printable(orphan.string()));
  }
  if (results.has_failing_orphans())
    text += line("", "no test makes an orphan any more; if that is right, delete it with --prune");
  for (const std::filesystem::path& stray : results.strays) text += line("stray", printable(stray.string()));
  return text + line_about_ignored(results) + summary_of(results) + '\n';
}

}  // namespace offstage::golden
