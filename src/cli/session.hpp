#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "cli/args/arguments.hpp"
#include "jobs/inputs/loader.hpp"
#include "jobs/run/stats.hpp"
#include "jobs/run/workers.hpp"
#include "spec/value.hpp"

namespace offstage::cli {

/// What a command has to say. It is printed when the command ends, well or not.
struct Reply {
  bool as_json = false;
  std::string text;                            ///< Standard output without `--json`.
  spec::Value report = spec::Value::object();  ///< And with it, once `errors` and `warnings` are added.
  std::vector<Diagnostic> warnings;
  std::string notes;  ///< For standard error, with or without `--json`.
  int status = 0;     ///< 1 if pictures differ. An error's status is higher, and wins.

  /// Adds `passed_over` to the JSON, as `jobs::unused_files` gives it.
  void list_unused(const std::vector<std::filesystem::path>& passed_over,
                   const std::vector<std::filesystem::path>& used);
};

/// What lasts as long as the process. The program exits without destroying it: closing GL is slow, and gains nothing.
class Session {
 public:
  Reply& reply() { return reply_; }

  /// A loader as the flags describe it.
  jobs::Loader& loader(const Arguments& arguments);

  /// Workers as the flags describe them. The first call must come before any thread starts.
  jobs::Workers& workers(const Arguments& arguments);

  /// Null without `--stats`.
  jobs::Stats* stats(const Arguments& arguments);
  /// Adds to the reply what was measured, if anything was.
  void report_stats();

 private:
  Reply reply_;
  std::optional<jobs::Stats> stats_;
  std::optional<jobs::Loader> loader_;
  std::optional<jobs::Workers> workers_;
};

}  // namespace offstage::cli
