#include "base/printable.hpp"
#include "golden/reports/phrases.hpp"
#include "golden/reports/text_reports.hpp"

namespace offstage::golden {
namespace {

using spec::Value;

Value size_json(PixelSize size) { return Value::array({size.width, size.height}); }

void add_comparison(Value& entry, const image::Comparison& comparison) {
  entry.set("different_pixels", comparison.different_pixels);
  entry.set("max_delta", comparison.max_delta);
  if (!comparison.bounds.empty()) entry.set("bounds", json_of(comparison.bounds));
  entry.set("expected_size", size_json(comparison.expected_size));
  entry.set("actual_size", size_json(comparison.actual_size));
}

Value test_json(const TestResult& test) {
  Value nodes = Value::array();
  for (const ChangedNode& node : test.nodes) nodes.push(node.id);
  Value causes = Value::array();
  for (const Cause& cause : test.causes) {
    causes.push(Value::object({{"kind", name_of(cause.kind)}, {"name", cause.name}, {"detail", cause.detail}}));
  }
  Value entry = Value::object({{"name", test.name},
                               {"status", name_of(test.status)},
                               {"nodes", std::move(nodes)},
                               {"causes", std::move(causes)},
                               {"input", test.input.string()},
                               {"golden", test.golden.string()}});
  if (test.comparison) add_comparison(entry, *test.comparison);
  if (!test.note.empty()) entry.set("note", test.note);
  if (test.error) entry.set("error", test.error->what());
  if (!test.accept.empty()) entry.set("accept", shell_line(test.accept));
  return entry;
}

}  // namespace

Value json_of(const PixelRect& rect) { return Value::array({rect.x, rect.y, rect.width, rect.height}); }

Value json_report(const Results& results) {
  Value orphans = Value::array();
  for (const std::filesystem::path& orphan : results.orphans) orphans.push(orphan.string());
  for (const std::filesystem::path& stray : results.strays) orphans.push(stray.string());
  Value tests = Value::array();
  for (const TestResult& test : results.tests) tests.push(test_json(test));

  Value report = Value::object({{"passed", count_of(Status::passed, results)},
                                {"failed", count_of(Status::failed, results) + count_of(Status::missing, results)},
                                {"updated", count_of(Status::updated, results)},
                                {"errored", count_of(Status::error, results)},
                                {"pruned", results.orphans_were_pruned}});
  report.set("orphans", std::move(orphans));
  report.set("tests", std::move(tests));
  return report;
}

}  // namespace offstage::golden
