#include "cli/output/pair_report.hpp"

#include "golden/reports/phrases.hpp"
#include "golden/reports/text_reports.hpp"

namespace offstage::cli {

spec::Value pair_report(const golden::TestResult& test) {
  spec::Value report = spec::Value::object({{"passed", !golden::is_trouble(test)}});
  if (test.status == golden::Status::updated) report.set("updated", true);
  if (!test.note.empty()) report.set("note", test.note);
  if (test.error || !test.comparison) return report;
  const image::Comparison& comparison = *test.comparison;
  report.set("different_pixels", comparison.different_pixels);
  report.set("allowed_pixels", comparison.allowed_pixels);
  report.set("max_delta", comparison.max_delta);
  report.set("bounds", comparison.bounds.empty() ? spec::Value() : golden::json_of(comparison.bounds));
  report.set("expected_size", golden::json_of(comparison.expected_size));
  report.set("actual_size", golden::json_of(comparison.actual_size));
  golden::add_breakdown(report, test);
  return report;
}

}  // namespace offstage::cli
