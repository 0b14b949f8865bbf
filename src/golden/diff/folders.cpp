#include "golden/diff/folders.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "base/io/files.hpp"
#include "base/io/foreign_file.hpp"
#include "base/io/paths.hpp"
#include "base/limits.hpp"
#include "golden/reports/phrases.hpp"
#include "image/codec/formats.hpp"
#include "image/codec/jpeg/jpeg_reader.hpp"
#include "image/codec/png/png_chunks.hpp"
#include "jobs/file_identity.hpp"
#include "jobs/inputs/folder_search.hpp"
#include "jobs/plan/output_names.hpp"
#include "jobs/plan/write_guard.hpp"
#include "jobs/run/workers.hpp"

namespace offstage::golden {
namespace {

namespace fs = std::filesystem;

bool is_foreign_picture(const std::optional<ForeignKind>& kind) {
  return kind && kind->role == ForeignKind::Role::picture;
}

bool has_pictures_name(const fs::path& name) {
  return image::is_picture_name(name) || is_foreign_picture(foreign_kind_of({}, name));
}

/// From the folder. `other` is not entered, so that one of the two folders may lie in the other.
std::vector<fs::path> pictures_in(const fs::path& folder, const fs::path& other, const FolderDiff& folders,
                                  Results& results) {
  if (std::error_code absent; !fs::exists(folder, absent)) return {};
  const auto is_not_other = [closed = jobs::identity_of(other)](const fs::path& inner) {
    return jobs::identity_of(inner) != closed;
  };
  jobs::FolderContents contents =
      jobs::search_folder(folder, {folders.root, folders.skipped, has_pictures_name, is_not_other});
  for (jobs::InputFailure& failure : contents.failures) results.errors.push_back(std::move(failure.error));
  std::ranges::move(contents.passed_over, std::back_inserter(results.passed_over));
  const auto mask = jobs::identity_of(folders.mask);
  std::erase_if(contents.files, [&](const fs::path& name) {
    if (mask && jobs::identity_of(folder / name) == mask) return true;
    if (has_pictures_name(name)) return false;
    const Bytes head = read_head(folder / name);
    if (image::is_png(head) || image::is_jpeg(head) || is_foreign_picture(foreign_kind_of(head))) return false;
    results.passed_over.push_back(folder / name);
    return true;
  });
  if (std::ssize(contents.files) > limits::results) {
    throw bad_input("{} pictures in one folder is over the limit of {}", contents.files.size(), limits::results);
  }
  return std::move(contents.files);
}

std::vector<PicturePair> find_pairs(const FolderDiff& folders, Results& results) {
  std::map<std::string, PicturePair> by_name;
  const auto pair_named = [&](const std::string& name) -> PicturePair& {
    const PicturePair empty{name, folders.expected / name, folders.actual / name, false, false};
    return by_name.try_emplace(name, empty).first->second;
  };
  for (const fs::path& name : pictures_in(folders.expected, folders.actual, folders, results)) {
    pair_named(name).has_expected = true;
  }
  for (const fs::path& name : pictures_in(folders.actual, folders.expected, folders, results)) {
    pair_named(name).has_actual = true;
  }
  std::vector<PicturePair> pairs;
  pairs.reserve(by_name.size());
  for (auto& [name, pair] : by_name) pairs.push_back(std::move(pair));
  return pairs;
}

fs::path difference_path(const fs::path& output, const std::string& name) {
  return output / (name.ends_with(".png") ? name : name + ".png");
}

void check_difference_paths(const FolderDiff& folders, const fs::path& output, const std::vector<PicturePair>& pairs,
                            Results& results) {
  std::error_code absent;
  if (fs::exists(output, absent) && !fs::is_directory(output, absent)) {
    throw bad_input("the output of two folders must be a folder").at({.file = output.string()});
  }
  refuse_output_within(folders, output);
  std::vector<fs::path> inputs;
  for (const PicturePair& pair : pairs) inputs.insert(inputs.end(), {pair.expected, pair.actual});
  if (!folders.mask.empty()) inputs.push_back(folders.mask);
  const jobs::WriteGuard guard(std::move(inputs));
  const auto path_of = [&](std::int64_t index) {
    return difference_path(output, pairs[static_cast<std::size_t>(index)].name);
  };
  jobs::OutputNames names(path_of);
  for (std::int64_t index = 0; index < std::ssize(pairs); ++index) {
    const PicturePair& pair = pairs[static_cast<std::size_t>(index)];
    if (!pair.has_expected || !pair.has_actual) continue;
    const fs::path path = path_of(index);
    const jobs::OutputNames::Claim claim = names.claim(index, guard.admit_picture(path, output));
    if (claim.taken_by) throw bad_input("two difference pictures would have this name").at({.file = path.string()});
    if (claim.warning) results.warnings.push_back(*claim.warning);
  }
}

/// For a pair with an error. A damaged picture stays one, unless its partner is damaged in the same way.
void judge_by_bytes(const PicturePair& pair, PairResult& result) {
  TestResult& test = result.test;
  const Bytes expected = pair.has_expected ? read_file(pair.expected) : Bytes();
  const Bytes actual = pair.has_actual ? read_file(pair.actual) : Bytes();
  std::optional<ForeignKind> kind = foreign_kind_of(actual, pair.actual);
  if (!kind) kind = foreign_kind_of(expected);
  if (pair.has_expected && pair.has_actual && expected == actual) {
    test.status = Status::passed;
    const Diagnostic& cause = test.error->diagnostics().front();
    if (!is_foreign_picture(kind))
      result.warnings.push_back({cause.place, "compared only by its bytes: " + cause.message});
  } else if (!is_foreign_picture(kind)) {
    return;
  } else if (pair.has_expected && pair.has_actual) {
    test.status = Status::failed;
    test.note = fmt::format("the bytes differ, and offstage cannot read {}", kind->name);
  } else {
    test.status = pair.has_expected ? Status::failed : Status::missing;
    test.note = unpaired_note(pair.has_expected);
  }
  test.error.reset();
}

}  // namespace

void refuse_output_within(const FolderDiff& folders, const fs::path& output) {
  std::error_code unknown;
  const fs::path target = fs::weakly_canonical(fs::absolute(output, unknown), unknown);
  for (const fs::path& input : {folders.expected, folders.actual}) {
    const fs::path below = target.lexically_relative(settled(input));
    // A name that starts with a dot leads out of the folder, or to a part of it that is passed over.
    const auto is_not_searched = [](const fs::path& part) { return part != "." && part.native().starts_with('.'); };
    if (below.empty() || std::any_of(below.begin(), below.end(), is_not_searched)) continue;
    throw bad_input("this output lies among the input pictures of {}; choose a folder outside it", input.string())
        .at({.file = output.string()});
  }
}

Results compare_folders(const FolderDiff& folders, const DiffOptions& options) {
  Results results;
  const std::vector<PicturePair> pairs = find_pairs(folders, results);
  if (pairs.empty() && results.errors.empty()) {
    throw bad_input("neither {} nor {} holds a picture", folders.expected.string(), folders.actual.string());
  }
  if (folders.output) check_difference_paths(folders, *folders.output, pairs, results);

  std::vector<PairResult> outcomes(pairs.size());
  const auto work = [&](jobs::FrameWorker&, std::int64_t index) {
    const PicturePair& pair = pairs[static_cast<std::size_t>(index)];
    std::optional<DifferenceFile> file;
    if (folders.output) file = {.path = difference_path(*folders.output, pair.name), .only_on_failure = true};
    PairResult& outcome = outcomes[static_cast<std::size_t>(index)];
    outcome = compare_pair(pair, options, file);
    if (!outcome.test.error || outcome.test.error->fault() == Fault::machine) return;
    try {
      judge_by_bytes(pair, outcome);
    } catch (const Error&) {
      return;  // Its first error says that the file cannot be read.
    }
  };
  // A worker that draws nothing starts no GL.
  jobs::Workers({}, folders.jobs).run_all(std::ssize(pairs), work);
  for (PairResult& outcome : outcomes) {
    results.tests.push_back(std::move(outcome.test));
    std::ranges::move(outcome.warnings, std::back_inserter(results.warnings));
  }
  return results;
}

}  // namespace offstage::golden
