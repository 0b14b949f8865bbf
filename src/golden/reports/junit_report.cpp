#include "base/strings/printable.hpp"
#include "golden/reports/phrases.hpp"
#include "golden/reports/text_reports.hpp"

namespace offstage::golden {
namespace {

/// Fit for an attribute too.
std::string xml_text(std::string_view text) {
  std::string escaped;
  for (const char letter : printable(text)) {
    switch (letter) {
      case '&': escaped += "&amp;"; break;
      case '<': escaped += "&lt;"; break;
      case '>': escaped += "&gt;"; break;
      case '"': escaped += "&quot;"; break;
      default: escaped += letter;
    }
  }
  return escaped;
}

std::string xml_lines(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) text += xml_text(line) + '\n';
  return text;
}

std::string trouble_element(const TestResult& test) {
  // Some readers show only the message, and some only the body.
  const std::string headline = headline_of(test);
  std::vector<std::string> body = test.error ? lines_of(*test.error) : std::vector{headline};
  for (std::string& reason : reasons_of(test)) body.push_back(std::move(reason));
  if (!test.accept.empty()) body.push_back("to accept: " + shell_line(test.accept));
  return fmt::format("      <{0} type=\"{1}\" message=\"{2}\">{3}</{0}>\n",
                     test.status == Status::error ? "error" : "failure", name_of(test.status), xml_text(headline),
                     xml_lines(body));
}

std::string remark_element(const TestResult& test) {
  std::vector<std::string> lines;
  if (test.status != Status::updated) lines.push_back(headline_of(test));
  for (std::string& reason : reasons_of(test)) lines.push_back(std::move(reason));
  return fmt::format("      <system-out>{}{}{}</system-out>\n", name_of(test.status), lines.empty() ? "" : ": ",
                     xml_lines(lines));
}

std::string test_case(const TestResult& test) {
  std::string start = fmt::format(R"(    <testcase classname="offstage" name="{}")", xml_text(test.name));
  if (!test.input.empty()) start += fmt::format(R"( file="{}")", xml_text(test.input.string()));
  if (test.status == Status::passed) return start + "/>\n";
  return start + ">\n" + (is_trouble(test) ? trouble_element(test) : remark_element(test)) + "    </testcase>\n";
}

}  // namespace

std::string junit_report(const Results& results) {
  const std::size_t orphans = results.has_failing_orphans() ? results.orphans.size() : 0;
  const std::string counts = fmt::format(
      R"(name="offstage" tests="{}" failures="{}" errors="{}")", results.tests.size() + results.errors.size() + orphans,
      count_of(Status::failed, results) + count_of(Status::missing, results) + orphans,
      count_of(Status::error, results) + results.errors.size());
  std::string xml = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite {0} skipped=\"0\">\n", counts);
  for (const TestResult& test : results.tests) xml += test_case(test);
  // Readers show nothing but cases, and would call the run green without these.
  for (std::size_t i = 0; i < results.errors.size(); ++i) {
    xml += test_case({.name = fmt::format("(error {})", i + 1), .status = Status::error, .error = results.errors[i]});
  }

  std::vector<std::string> remarks;
  for (const Diagnostic& warning : results.warnings) remarks.push_back("warning: " + warning.text());
  for (const std::filesystem::path& stray : results.strays) remarks.push_back("stray: " + stray.string());
  for (const std::filesystem::path& orphan : results.orphans) {
    if (results.orphans_were_pruned) {
      remarks.push_back("pruned: " + orphan.string());
    } else {
      xml += test_case(
          {.name = "(orphan) " + orphan.string(), .status = Status::failed, .note = std::string(orphan_phrase)});
    }
  }
  if (!remarks.empty()) xml += "    <system-out>" + xml_lines(remarks) + "</system-out>\n";
  return xml + "  </testsuite>\n</testsuites>\n";
}

}  // namespace offstage::golden
