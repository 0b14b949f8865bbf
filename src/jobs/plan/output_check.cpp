#include "jobs/plan/output_check.hpp"

#include <optional>

#include "base/error.hpp"
#include "base/io/standard_streams.hpp"
#include "base/strings/spelling.hpp"
#include "jobs/plan/output_names.hpp"

namespace offstage::jobs {
namespace {

namespace fs = std::filesystem;

fs::path admit(const WriteGuard& guard, const OutputPattern& pattern, const fs::path& output) {
  return pattern.has_placeholders() ? guard.admit_picture(output, pattern.folder()) : guard.admit_picture(output);
}

/// Two spellings look like a column's placeholder and are not.
std::string_view advice_for_rows(std::string_view pattern) {
  if (pattern.find("{{") != std::string_view::npos) return "a placeholder in the output's name has single braces";
  if (pattern.find("{name}") != std::string_view::npos) {
    return "{name} is the input's name: write {Name} for a column of that name, or add {row}";
  }
  return "the output's name must tell them apart, as {row} does";
}

class OutputChecker {
 public:
  OutputChecker(const Plan& plan, const WriteGuard& guard)
      : plan_(plan), guard_(guard), names_([&plan](std::int64_t file) { return plan.task(file).output; }) {}

  /// Throws why a file of the plan cannot be written, or may give a warning. Files must rise.
  std::optional<Diagnostic> claim(std::int64_t file) {
    const Task task = plan_.task(file);
    const OutputNames::Claim claim = names_.claim(file, admit(guard_, plan_.pattern(), task.output));
    if (claim.taken_by) throw collision(plan_.task(*claim.taken_by), task);
    return claim.warning;
  }

 private:
  Error collision(const Task& first, const Task& second) const {
    const std::string output = in_quotes(second.output.string());
    if (first.subject == second.subject && first.summary != second.summary) {
      return bad_input("two sizes would both be written to {}; put {{width}} and {{height}} in the output's name",
                       output);
    }
    if (first.subject == second.subject) {
      return bad_input("frames {} and {} would both be written to {}; put {{frame}} in the output's name", first.frame,
                       second.frame, output);
    }
    const Batch& batch = plan_.batch();
    const Subject one = batch[first.subject];
    const Subject other = batch[second.subject];
    if (one.input == other.input && one.frame != nullptr) {
      return bad_input("the frames {} and {} would both be written to {}; {}", in_quotes(one.sprite()),
                       in_quotes(other.sprite()), output,
                       plan_.pattern().has_sprite()
                           ? "their names give one {sprite}"
                           : "put {sprite} in the output's name, or see them together with \"offstage sheet\"");
    }
    if (one.input == other.input) {
      return bad_input("{} and {} would both be written to {}; {}", batch.describe_row(one), batch.describe_row(other),
                       output, advice_for_rows(plan_.pattern().text()));
    }
    std::string_view advice = "the output's name must tell them apart, as {name} does";
    if (one.input->name() == other.input->name()) {
      advice = one.input->folder != other.input->folder ? "the output's name must tell them apart, as {dir} does"
               : one.input->path.extension() != other.input->path.extension()
                   ? "the output's name must tell them apart, as {ext} does"
                   : "take inputs of one name in separate runs";
    }
    return bad_input("{} and {} would both be written to {}; {}", batch.describe(one), batch.describe(other), output,
                     advice);
  }

  const Plan& plan_;
  const WriteGuard& guard_;
  OutputNames names_;
};

}  // namespace

void check_outputs(const Plan& plan, const WriteGuard& guard, Findings& findings) {
  if (plan.pattern().is_stream()) {
    if (!plan.pattern().is_one_file() || plan.file_count() <= 1) return;
    throw bad_input("this makes {} files where there is room for one; name an output", plan.file_count());
  }
  OutputChecker checker(plan, guard);
  const Input* last_refused = nullptr;
  for (std::int64_t file = 0; file < plan.file_count(); ++file) {
    const std::int64_t subject = plan.subject_of(file);
    if (findings.has_failed(subject)) continue;
    try {
      if (const std::optional<Diagnostic> warning = checker.claim(file)) findings.warn(subject, {*warning});
    } catch (const Error& error) {
      // With no {sprite}, every later frame of an atlas meets the same.
      const Input* const input = plan.batch()[subject].input;
      const bool is_news = input->kind != InputKind::atlas || plan.pattern().has_sprite() || input != last_refused;
      findings.fail(subject, is_news ? error : Error(error.fault(), std::vector<Diagnostic>()));
      last_refused = input;
    }
  }
}

std::vector<Diagnostic> check_pages(std::span<const fs::path> pages, const OutputPattern& pattern,
                                    const WriteGuard& guard) {
  if (!pages.empty() && is_standard_stream(pages.front())) {
    if (pages.size() == 1) return {};
    throw bad_input("standard output holds one page, and this sheet has {}; write files, or lower --size",
                    pages.size());
  }
  OutputNames names([&](std::int64_t page) { return pages[static_cast<std::size_t>(page)]; });
  std::vector<Diagnostic> warnings;
  for (std::int64_t number = 0; const fs::path& page : pages) {
    const OutputNames::Claim claim = names.claim(number++, admit(guard, pattern, page));
    if (claim.taken_by) {
      throw bad_input(
          "two pages would both be written to {}; the output's name must tell them apart, as {{name}}/{{page}} does",
          in_quotes(page.string()));
    }
    if (claim.warning) warnings.push_back(*claim.warning);
  }
  return warnings;
}

}  // namespace offstage::jobs
