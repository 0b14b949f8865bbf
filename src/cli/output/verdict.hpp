#pragma once

#include <cstdint>
#include <filesystem>
#include <mutex>
#include <optional>
#include <string_view>
#include <vector>

#include "cli/args/arguments.hpp"
#include "cli/args/command.hpp"
#include "golden/reports/failure_folder.hpp"
#include "golden/reports/html_report.hpp"
#include "golden/results.hpp"

namespace offstage::cli {

std::vector<Flag> report_flags();

/// Says what came of a run: in the terminal, as JSON, and in the reports that the flags ask for.
class Verdict {
 public:
  /// Refuses a bad name for a report, so make it before the run.
  explicit Verdict(const Arguments& arguments, golden::Tested tested = golden::Tested::scenes);

  /// Empty if no report shows pictures. It must not outlive this. A file that it cannot write stops no run.
  golden::EvidenceSink evidence_sink();

  /// Writes every report that it can, and fills in the reply. Then it throws if the run or a report had errors.
  void deliver(golden::Results results, Session& session);

 private:
  struct Report {
    enum class Kind : std::uint8_t { html, html_folder, markdown, junit };

    Kind kind;
    std::filesystem::path path;
  };

  void add_report(std::string_view flag, Report report, const Arguments& arguments);
  void write(const Report& report, const golden::Results& results);

  bool is_strict_;
  std::vector<Report> reports_;
  std::optional<golden::FailureFolder> failures_;
  std::optional<golden::HtmlReport> page_;
  std::size_t tests_left_out_ = 0;
  std::mutex mutex_;
  std::optional<Error> sink_error_;
};

}  // namespace offstage::cli
