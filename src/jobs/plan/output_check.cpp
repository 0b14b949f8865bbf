#include "jobs/plan/output_check.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "base/error.hpp"
#include "base/paths.hpp"
#include "base/spelling.hpp"
#include "base/standard_streams.hpp"
#include "jobs/file_identity.hpp"
#include "jobs/plan/authorship.hpp"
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

/// The files that are already where the pattern puts the inputs' first pictures, but for any that is its own input.
std::set<FileIdentity> files_in_the_outputs_places(const std::vector<Input>& inputs, const OutputPattern& pattern) {
  std::set<FileIdentity> files;
  if (!pattern.variables().empty()) return files;
  const auto add_output = [&](const Subject& subject) {
    try {
      const auto output = identity_of(output_of(pattern, subject, {}, 0));
      if (output && output != identity_of(subject.input->path)) files.insert(*output);
    } catch (const Error&) {
      return;  // check_outputs reports it.
    }
  };
  for (const Input& input : inputs) {
    if (input.kind != InputKind::atlas) {
      add_output({&input});
      continue;
    }
    for (const assets::AtlasFrame& frame : input.atlas.atlas->frames()) add_output({.input = &input, .frame = &frame});
  }
  return files;
}

/// Whether a picture has the output's ending, and lies in an output folder that is below the one that was searched.
bool is_in_output_folder(const Input& input, const OutputPattern& pattern, const std::optional<FileIdentity>& folder) {
  if (!folder || ending_of(input.path) != ending_of(pattern.text())) return false;
  fs::path above = input.path;
  for (fs::path below = input.folder; !below.empty(); below = below.parent_path()) {
    above = above.parent_path();
    if (identity_of(above) == folder) return true;
  }
  return false;
}

}  // namespace

void check_outputs(const Plan& plan, const WriteGuard& guard, Findings& findings) {
  if (plan.pattern().is_stream()) {
    if (!image::is_animated(plan.pattern().format()) || plan.file_count() <= 1) return;
    throw bad_input("standard output holds one animated file, and this run makes {}", plan.file_count());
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

void pass_over_earlier_outputs(FoundInputs& found, const OutputPattern& pattern, bool is_strict) {
  const auto may_be_output = [](const Input& input) { return input.kind == InputKind::picture && !input.is_named; };
  if (pattern.is_stream() || std::ranges::none_of(found.inputs, may_be_output)) return;

  const std::optional<FileIdentity> output_folder = identity_of(pattern.folder());
  std::vector<Input> sources;
  std::vector<fs::path> in_output_folder;
  for (Input& input : found.inputs) {
    const bool is_there = may_be_output(input) && is_in_output_folder(input, pattern, output_folder);
    is_there ? in_output_folder.push_back(input.path) : sources.push_back(std::move(input));
  }
  found.inputs = std::move(sources);

  const std::set<FileIdentity> replaced = files_in_the_outputs_places(found.inputs, pattern);
  const auto is_replaced = [&](const fs::path& file) {
    const auto identity = replaced.empty() ? std::nullopt : identity_of(file);
    return identity && replaced.contains(*identity);
  };
  std::vector<fs::path> given_up;
  for (const fs::path& file : in_output_folder) {
    if (is_own_picture(file)) {
      found.passed_over.push_back(file);
    } else if (is_replaced(file) && !is_strict && !is_original(file)) {
      found.passed_over.push_back(file);
      given_up.push_back(file);
    } else {
      found.leave_out(file, "it lies in the output's folder, though offstage did not write it", is_strict);
      found.bystanders.push_back(file);
    }
  }
  if (!given_up.empty()) {
    const std::string others = given_up.size() > 1 ? " and of " + counted(given_up.size() - 1, "more picture") : "";
    found.warnings.push_back({{.file = given_up.front().string()},
                              fmt::format("outputs take the place of this{}, which offstage did not sign", others)});
  }
  // Someone else's picture stays an input, which the guard then keeps from being replaced.
  std::erase_if(found.inputs, [&](const Input& input) {
    const bool is_earlier = may_be_output(input) && is_replaced(input.path) && is_own_picture(input.path);
    if (is_earlier) found.passed_over.push_back(input.path);
    return is_earlier;
  });
}

}  // namespace offstage::jobs
