#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "jobs/inputs/batch.hpp"

namespace offstage::jobs {

/// What is wrong with the subjects of a batch. Workers add to it in any order, and it is told in the batch's order,
/// each message under its table's line, with what belongs to the template and not to a row said once.
class Findings {
 public:
  /// Under `strict`, a warning fails its subject.
  Findings(const Batch& batch, bool strict) : batch_(&batch), strict_(strict) {}

  /// Warnings that belong to no subject. Under `strict` they are thrown.
  void warn_of_run(std::vector<Diagnostic> warnings);

  /// These two may be called from any thread.
  void fail(std::int64_t subject, const Error& error);
  void warn(std::int64_t subject, const std::vector<Diagnostic>& warnings);

  bool has_failed(std::int64_t subject) const { return errors_.contains(subject); }
  std::vector<std::int64_t> failed() const;

  std::optional<Error> error() const;
  std::vector<Diagnostic> warnings() const;

 private:
  using BySubject = std::map<std::int64_t, std::vector<Diagnostic>>;

  /// Under the subject's row, if it has one, and with the number of `others` that it stands for.
  Diagnostic told(std::int64_t subject, const Diagnostic& diagnostic, std::int64_t others) const;

  const Batch* batch_;
  bool strict_;
  std::vector<Diagnostic> run_warnings_;

  std::mutex mutex_;  ///< Guards what follows while workers run.
  BySubject errors_;
  BySubject warnings_;
  Fault fault_ = Fault::input;
};

}  // namespace offstage::jobs
