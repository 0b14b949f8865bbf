#include "jobs/plan/findings.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "base/strings/spelling.hpp"

namespace offstage::jobs {
namespace {

/// The rows that are named for one place in a template before the rest are only counted.
constexpr std::int64_t max_rows_warned_of = 20;

/// A message, or a place, within one input.
using Remark = std::pair<const Input*, std::string>;

}  // namespace

void Findings::warn_of_run(std::vector<Diagnostic> warnings) {
  if (strict_ && !warnings.empty()) throw Error(Fault::input, std::move(warnings));
  run_warnings_.insert(run_warnings_.end(), warnings.begin(), warnings.end());
}

void Findings::fail(std::int64_t subject, const Error& error) {
  const Error placed = error.fault() == Fault::input ? error.at((*batch_)[subject].input->place()) : error;
  const std::lock_guard lock(mutex_);
  fault_ = std::max(fault_, error.fault());
  std::vector<Diagnostic>& errors = errors_[subject];
  errors.insert(errors.end(), placed.diagnostics().begin(), placed.diagnostics().end());
}

void Findings::warn(std::int64_t subject, const std::vector<Diagnostic>& warnings) {
  if (warnings.empty()) return;
  if (strict_) return fail(subject, {Fault::input, warnings});
  const std::lock_guard lock(mutex_);
  std::vector<Diagnostic>& known = warnings_[subject];
  known.insert(known.end(), warnings.begin(), warnings.end());
}

std::vector<std::int64_t> Findings::failed() const {
  std::vector<std::int64_t> subjects;
  subjects.reserve(errors_.size());
  for (const auto& entry : errors_) subjects.push_back(entry.first);
  return subjects;
}

Diagnostic Findings::told(std::int64_t subject, const Diagnostic& diagnostic, std::int64_t others) const {
  const Subject which = (*batch_)[subject];
  if (!batch_->has_row(which) || batch_->is_in_table(*which.input, diagnostic.place)) return diagnostic;
  Diagnostic under_row = batch_->under_row(which, diagnostic);
  if (others > 0)
    under_row.message += fmt::format(" (and in {})", counted(static_cast<std::size_t>(others), "more row"));
  return under_row;
}

std::optional<Error> Findings::error() const {
  if (errors_.empty()) return std::nullopt;
  std::map<const Input*, std::int64_t> failed_rows;
  std::map<Remark, std::int64_t> times;
  for (const auto& [subject, errors] : errors_) {
    const Input* const input = (*batch_)[subject].input;
    ++failed_rows[input];
    for (const Diagnostic& error : errors) ++times[{input, error.text()}];
  }

  std::vector<Diagnostic> all;
  std::set<Remark> said;
  for (const auto& [subject, errors] : errors_) {
    const Input* const input = (*batch_)[subject].input;
    const std::int64_t rows = batch_->count_of(*input);
    for (const Diagnostic& error : errors) {
      const Remark remark{input, error.text()};
      // A row with a fault of its own may stop before it meets the template's.
      const bool of_template = failed_rows[input] == rows && 2 * times[remark] > rows;
      if (of_template && !said.insert(remark).second) continue;
      // A table's bad cell is met by every input, and in every combination with another table.
      if (batch_->is_in_table(*input, error.place) && !said.insert({nullptr, error.text()}).second) continue;
      all.push_back(told(subject, error, of_template ? times[remark] - 1 : 0));
    }
  }
  return Error(fault_, std::move(all));
}

std::vector<Diagnostic> Findings::warnings() const {
  struct Told {
    std::int64_t subject = 0;
    const Diagnostic* warning = nullptr;
    std::int64_t others = 0;
  };
  struct AtPlace {
    std::int64_t count = 0;
    std::size_t last = 0;
  };
  std::vector<Told> kept;
  std::map<Remark, std::size_t> by_text;
  std::map<Remark, AtPlace> by_place;
  for (const auto& [subject, warnings] : warnings_) {
    const Subject which = (*batch_)[subject];
    for (const Diagnostic& warning : warnings) {
      const Remark remark{which.input, warning.text()};
      AtPlace& place = by_place[{which.input, Diagnostic{warning.place, ""}.text()}];
      if (const auto same = by_text.find(remark); same != by_text.end()) {
        ++kept[same->second].others;
      } else if (place.count >= max_rows_warned_of && kept[place.last].subject != subject) {
        ++kept[place.last].others;
      } else {
        place = {place.count + 1, kept.size()};
        by_text.emplace(remark, kept.size());
        kept.push_back({subject, &warning});
      }
    }
  }
  std::vector<Diagnostic> all = run_warnings_;
  for (const Told& each : kept) all.push_back(told(each.subject, *each.warning, each.others));
  return all;
}

}  // namespace offstage::jobs
