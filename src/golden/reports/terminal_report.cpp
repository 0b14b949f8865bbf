#include "base/printable.hpp"
#include "golden/reports/phrases.hpp"
#include "golden/reports/text_reports.hpp"

namespace offstage::golden {
namespace {

std::string line(std::string_view label, std::string_view text) { return fmt::format("{:<8} {}\n", label, text); }

std::string lines_about(const TestResult& test) {
  const std::string name = printable(test.name);
  if (test.status == Status::passed) return {};
  // An error's own words go to standard error.
  if (test.status == Status::updated || test.status == Status::error) return line(name_of(test.status), name);
  std::string text = line(name_of(test.status), name + ": " + headline_of(test));
  for (const std::string& reason : reasons_of(test)) text += line("", reason);
  if (!test.accept.empty()) text += line("", "to accept: " + shell_line(test.accept));
  return text;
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
  return text + summary_of(results) + '\n';
}

}  // namespace offstage::golden
