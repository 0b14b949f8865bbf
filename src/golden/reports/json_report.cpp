#include "base/strings/printable.hpp"
#include "golden/reports/phrases.hpp"
#include "golden/reports/text_reports.hpp"
#include "spec/json.hpp"

namespace offstage::golden {
namespace {

using spec::Value;

void add_comparison(Value& entry, const image::Comparison& comparison) {
  entry.set("different_pixels", comparison.different_pixels);
  entry.set("max_delta", comparison.max_delta);
  if (!comparison.bounds.empty()) entry.set("bounds", json_of(comparison.bounds));
  entry.set("expected_size", json_of(comparison.expected_size));
  entry.set("actual_size", json_of(comparison.actual_size));
}

}  // namespace

void add_breakdown(Value& entry, const TestResult& test) {
  if (!test.comparison) return;
  if (test.comparison->ignored_pixels > 0) entry.set("ignored_pixels", test.comparison->ignored_pixels);
  if (test.comparison->passed() || test.status == Status::updated) return;
  const image::Breakdown& breakdown = test.breakdown;
  Value regions = Value::array();
  for (const PixelRect& region : breakdown.regions) regions.push(json_of(region));
  entry.set("regions", std::move(regions));
  if (breakdown.shift) entry.set("shift", Value::array({breakdown.shift->dx, breakdown.shift->dy}));
  Value rows = Value::array();
  for (const image::RowChange& change : breakdown.rows) {
    rows.push(change.inserted > 0 ? Value::object({{"at", change.at}, {"inserted", change.inserted}})
                                  : Value::object({{"at", change.at}, {"removed", change.removed}}));
  }
  entry.set("rows", std::move(rows));
}

Value json_of(const TestResult& test) {
  Value nodes = Value::array();
  for (const ChangedNode& node : test.nodes) nodes.push(node.id);
  Value causes = Value::array();
  for (const Cause& cause : test.causes) {
    causes.push(Value::object({{"kind", name_of(cause.kind)}, {"name", cause.name}, {"detail", cause.detail}}));
  }
  Value changes = Value::array();
  for (const auto& [node, key, from, to] : test.changes) {
    changes.push(Value::object({{"node", node},
                                {"key", key},
                                {"from", spec::parse_json(as_bytes(from), "").root},
                                {"to", spec::parse_json(as_bytes(to), "").root}}));
  }
  Value entry = Value::object({{"name", test.name},
                               {"status", name_of(test.status)},
                               {"nodes", std::move(nodes)},
                               {"changes", std::move(changes)},
                               {"causes", std::move(causes)},
                               {"input", test.input.string()},
                               {"golden", test.golden.string()}});
  if (!test.renamed_from.empty()) entry.set("renamed_from", test.renamed_from);
  if (test.comparison) add_comparison(entry, *test.comparison);
  add_breakdown(entry, test);
  if (!test.note.empty()) entry.set("note", test.note);
  if (test.error) entry.set("error", test.error->what());
  if (!test.accept.empty()) entry.set("accept", shell_line(test.accept));
  return entry;
}

Value json_of(const PixelRect& rect) { return Value::array({rect.x, rect.y, rect.width, rect.height}); }

Value json_of(PixelSize size) { return Value::array({size.width, size.height}); }

Value json_counts(const Results& results) {
  return Value::object({{"passed", count_of(Status::passed, results)},
                        {"failed", count_of(Status::failed, results) + count_of(Status::missing, results)},
                        {"updated", count_of(Status::updated, results)},
                        {"errored", count_of(Status::error, results)},
                        {"added", count_of(Status::added, results)},
                        {"removed", count_of(Status::removed, results)}});
}

Value json_report(const Results& results) {
  Value orphans = Value::array();
  for (const std::filesystem::path& orphan : results.orphans) orphans.push(orphan.string());
  for (const std::filesystem::path& stray : results.strays) orphans.push(stray.string());
  Value tests = Value::array();
  for (const TestResult& test : results.tests) tests.push(json_of(test));

  Value report = json_counts(results);
  report.set("pruned", results.orphans_were_pruned);
  report.set("orphans", std::move(orphans));
  report.set("tests", std::move(tests));
  return report;
}

}  // namespace offstage::golden
