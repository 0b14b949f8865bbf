#include "golden/against/baseline.hpp"

#include <algorithm>
#include <utility>

#include "base/io/paths.hpp"
#include "golden/golden_path.hpp"

namespace offstage::golden {
namespace {

namespace fs = std::filesystem;

fs::path work_tree_of(const TestRequest& request) {
  std::error_code absent;
  std::set<fs::path> projects;
  for (const fs::path& input : request.inputs) {
    const fs::path project = project_of(fs::is_directory(input, absent) ? input : input.parent_path());
    if (!fs::exists(project / ".git", absent))
      throw bad_input("--against needs a git repository, and this lies in none").at({.file = input.string()});
    projects.insert(project);
    if (projects.size() > 1)
      throw bad_input("--against takes one repository at a time, and this lies in another")
          .at({.file = input.string()});
  }
  for (const fs::path& file : request.variables.files()) {
    if (can_be_read_only_once(file))
      throw bad_input("--against reads this twice, so it must be a file").at({.file = input_label(file)});
  }
  return *projects.begin();
}

assets::Options options_in(const Revision& revision, assets::Options options) {
  options.root = options.root.with_mirror(revision.mirror());
  return options;
}

/// A table that the revision lacks is the present one. An input that it lacks may have had another name, so the nearest
/// folder that it has is searched.
TestRequest request_in(const Revision& revision, TestRequest request) {
  const auto mirror = [&](fs::path& path) {
    std::error_code absent;
    const bool was_there = fs::exists(revision.mirrored(path), absent);
    if (was_there) path = revision.mirrored(path);
    return was_there;
  };
  std::vector<fs::path> folders;
  for (fs::path& input : std::exchange(request.inputs, {})) {
    if (mirror(input)) {
      request.inputs.push_back(std::move(input));
      continue;
    }
    fs::path folder = revision.mirrored(input);
    for (std::error_code absent; !fs::is_directory(folder, absent);) folder = folder.parent_path();
    folders.push_back(std::move(folder));
  }
  request.inputs.insert(request.inputs.end(), folders.begin(), folders.end());
  for (fs::path& file : request.variables.value_files) mirror(file);
  for (jobs::TableSource& table : request.variables.tables) mirror(table.path);
  for (auto& list : request.variables.lists) mirror(list.second.path);
  request.is_strict = false;
  return request;
}

}  // namespace

Baseline::Baseline(const TestRequest& request, const Suite& present, jobs::Loader& loader, jobs::Workers& workers)
    : revision_(work_tree_of(request), request.against.value_or("")),
      loader_(options_in(revision_, loader.library().options())),
      request_(request_in(revision_, request)) {
  loader_.library().observe([this](const fs::path& path) {
    const std::lock_guard lock(mutex_);
    paths_read_.insert(path);
  });
  try {
    plan(request, workers);
  } catch (const Error& error) {
    throw labelled(error);
  }
  pair_with(present);
}

void Baseline::plan(const TestRequest& present, jobs::Workers& workers) {
  for (const fs::path& input : present.inputs) named_.insert(revision_.mirrored(input));
  const auto is_wanted = [&](const fs::path& path) {
    std::error_code absent;
    return is_named(path) || !fs::exists("/" / path.lexically_relative(revision_.mirror()), absent);
  };
  jobs::FoundInputs found = find_test_inputs(request_, loader_, workers);
  std::erase_if(found.inputs,
                [&](const jobs::Input& input) { return !revision_.has(input.path) || !is_wanted(input.path); });
  suite_.emplace(request_, found, loader_).plan(workers);
  for (const auto& [path, error] : found.failures) {
    std::error_code absent;
    if (fs::is_regular_file(path, absent) && is_wanted(path)) warnings_.push_back(warning_of(error));
  }
}

bool Baseline::is_named(const fs::path& path) const {
  for (fs::path outer = path; outer.has_relative_path(); outer = outer.parent_path()) {
    if (named_.contains(outer)) return true;
  }
  return false;
}

void Baseline::pair_with(const Suite& present) {
  const auto identity_in = [](const fs::path& folder, const jobs::Input& input) { return folder / input.name(); };
  const auto present_identity = [&](const Test& test) {
    const jobs::Input& input = present.input_of(test);
    return identity_in(revision_.mirrored(input.path.parent_path()), input);
  };
  const auto old_identity = [&](const Test& test) {
    const jobs::Input& input = suite_->input_of(test);
    return identity_in(settled(input.path.parent_path()), input);
  };
  std::map<std::pair<fs::path, std::string>, const Test*> old_tests;
  for (const Test& test : suite_->tests()) {
    if (!test.error) old_tests.emplace(std::pair(old_identity(test), test.variant), &test);
  }

  std::map<fs::path, bool> has_error;  // For each present input.
  std::set<const Test*> paired;
  std::vector<const Test*> added;
  std::vector<Unmatched> newcomers;
  for (const Test& test : present.tests()) {
    const fs::path input = present_identity(test);
    has_error[input] = has_error[input] || test.error;
    if (const auto old = old_tests.find({input, test.variant}); old != old_tests.end()) {
      counterparts_.emplace(&test, old->second);
      paired.insert(old->second);
    } else if (!test.error) {
      added.push_back(&test);
      newcomers.push_back(present.unmatched(test, input));
    }
  }

  std::vector<Unmatched> gone;
  std::set<fs::path> warned_of;
  for (const Test& test : suite_->tests()) {
    const fs::path input = old_identity(test);
    const auto now = has_error.find(input);
    const bool is_gone = now == has_error.end();
    if (paired.contains(&test) || (!is_gone && now->second)) continue;
    if (test.error) {
      if (!is_gone && warned_of.insert(input).second) warnings_.push_back(warning_of(*test.error));
      continue;
    }
    removed_.push_back(&test);
    gone.push_back(suite_->unmatched(test, input));
    gone.back().is_input_gone = is_gone;
  }
  for (const auto& [newcomer, former] : match_renames(gone, newcomers))
    formers_.emplace(added[newcomer], removed_[former]);

  std::set<fs::path> compared;
  for (const auto* pairs : {&counterparts_, &formers_}) {
    for (const auto& pair : *pairs) compared.insert(old_identity(*pair.second));
  }
  for (const Test* test : removed_) {
    const fs::path input = old_identity(*test);
    if (!has_error.contains(input) || !compared.insert(input).second) continue;
    warnings_.push_back({{.file = label_of(*test)},
                         "none of this scene's tests kept its name, so it is not compared with the present one"});
  }
  std::erase_if(removed_, [&](const Test* test) {
    return !is_named(suite_->input_of(*test).path) && !compared.contains(old_identity(*test));
  });
}

bool Baseline::has_removed_within(const fs::path& path) const {
  const fs::path mirrored = revision_.mirrored(path);
  return std::ranges::any_of(removed_, [&](const Test* test) {
    const fs::path& input = suite_->input_of(*test).path;
    return input == mirrored || is_within(input, mirrored);
  });
}

const Test* Baseline::counterpart_of(const Test& test) const {
  return counterparts_.contains(&test) ? counterparts_.at(&test) : nullptr;
}

const Test* Baseline::former_of(const Test& test) const {
  return formers_.contains(&test) ? formers_.at(&test) : nullptr;
}

Error Baseline::labelled(const Error& error) const {
  std::vector<Diagnostic> diagnostics = error.diagnostics();
  for (auto& [place, message] : diagnostics) {
    place.file = revision_.labelled(place.file);
    message = revision_.labelled(message);
  }
  return {error.fault(), std::move(diagnostics)};
}

Diagnostic Baseline::warning_of(const Error& error) const {
  Diagnostic warning = labelled(error).diagnostics().front();
  warning.message = "the revision cannot draw this, so it is not compared: " + warning.message;
  return warning;
}

std::vector<Error> Baseline::flaws() const {
  std::vector<Error> errors;
  for (const fs::path& path : paths_read_) {
    if (std::optional<Error> flaw = revision_.flaw_of(path)) errors.push_back(*std::move(flaw));
  }
  return errors;
}

}  // namespace offstage::golden
