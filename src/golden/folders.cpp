#include "golden/folders.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/limits.hpp"
#include "image/thumbnail.hpp"
#include "jobs/file_identity.hpp"
#include "jobs/input.hpp"
#include "jobs/workers.hpp"

namespace offstage::golden {
namespace {

namespace fs = std::filesystem;

/// The paths of a folder's pictures, from the folder.
class PictureFinder {
 public:
  /// `other` is not entered, so that one of the two folders may lie in the other.
  PictureFinder(const fs::path& root, const fs::path& other, const ReadRoot& readable, std::vector<Error>& errors)
      : readable_(readable), errors_(errors) {
    if (jobs::identity_of(other) != jobs::identity_of(root)) closed_.insert(jobs::identity_of(other));
    std::error_code unknown;
    for (fs::path above = fs::canonical(root, unknown); above.has_relative_path();) {
      above = above.parent_path();
      closed_.insert(jobs::identity_of(above));
    }
    walk(root, "");
  }

  const std::vector<std::string>& names() const { return names_; }

 private:
  void walk(const fs::path& folder, const fs::path& below) {
    const std::optional<jobs::FileIdentity> identity = jobs::identity_of(folder);
    if (!closed_.insert(identity).second) return;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
      const fs::path name = entry->path().filename();
      std::error_code broken_link;
      if (name.native().starts_with('.')) continue;
      if (entry->is_symlink(broken_link) && !readable_.holds(*entry)) {
        if (image::is_picture_name(name) || jobs::may_be_folder_name(name))
          errors_.push_back(readable_.refusal(*entry));
      } else if (entry->is_other(broken_link)) {
        continue;
      } else if (entry->is_directory(broken_link)) {
        walk(entry->path(), below / name);
      } else if (image::is_picture_name(name)) {
        add(below / name);
      }
    }
    if (error)
      errors_.push_back(bad_input("cannot read the folder: {}", error.message()).at({.file = folder.string()}));
    closed_.erase(identity);
  }

  void add(const fs::path& name) {
    if (std::ssize(names_) == limits::results) {
      throw bad_input("{} pictures in one folder is over the limit of {}", limits::results + 1, limits::results);
    }
    names_.push_back(name.string());
  }

  const ReadRoot& readable_;
  std::vector<Error>& errors_;
  std::set<std::optional<jobs::FileIdentity>> closed_;  ///< Those above the current one, to which a link is a loop.
  std::vector<std::string> names_;
};

std::vector<PicturePair> find_pairs(const FolderDiff& folders, const ReadRoot& root, std::vector<Error>& errors) {
  std::map<std::string, PicturePair> by_name;
  const auto pair_named = [&](const std::string& name) -> PicturePair& {
    const PicturePair empty{name, folders.expected / name, folders.actual / name, false, false};
    return by_name.try_emplace(name, empty).first->second;
  };
  const PictureFinder expected(folders.expected, folders.actual, root, errors);
  const PictureFinder actual(folders.actual, folders.expected, root, errors);
  for (const std::string& name : expected.names()) pair_named(name).has_expected = true;
  for (const std::string& name : actual.names()) pair_named(name).has_actual = true;
  std::vector<PicturePair> pairs;
  pairs.reserve(by_name.size());
  for (auto& [name, pair] : by_name) pairs.push_back(std::move(pair));
  return pairs;
}

fs::path difference_path(const fs::path& output, const std::string& name) {
  return output / (name.ends_with(".png") ? name : name + ".png");
}

void check_difference_paths(const FolderDiff& folders, const fs::path& output, const std::vector<PicturePair>& pairs) {
  std::error_code absent;
  if (fs::exists(output, absent) && !fs::is_directory(output, absent)) {
    throw bad_input("the output of two folders must be a folder").at({.file = output.string()});
  }
  refuse_output_within(folders, output);
  std::set<std::optional<jobs::FileIdentity>> inputs;
  for (const PicturePair& pair : pairs)
    inputs.insert({jobs::identity_of(pair.expected), jobs::identity_of(pair.actual)});
  inputs.erase(std::nullopt);
  std::set<fs::path> taken;
  for (const PicturePair& pair : pairs) {
    if (!pair.has_expected || !pair.has_actual) continue;
    const fs::path path = difference_path(output, pair.name);
    const Place place{.file = path.string()};
    if (inputs.contains(jobs::identity_of(path))) throw bad_input("the output would overwrite an input").at(place);
    if (!taken.insert(path).second) throw bad_input("two difference pictures would have this name").at(place);
  }
}

}  // namespace

void refuse_output_within(const FolderDiff& folders, const fs::path& output) {
  std::error_code unknown;
  const fs::path target = fs::weakly_canonical(fs::absolute(output, unknown), unknown);
  for (const fs::path& input : {folders.expected, folders.actual}) {
    const fs::path below = target.lexically_relative(fs::canonical(input, unknown));
    // A name that starts with a dot leads out of the folder, or to a part of it that is passed over.
    const auto is_not_searched = [](const fs::path& part) { return part != "." && part.native().starts_with('.'); };
    if (below.empty() || std::any_of(below.begin(), below.end(), is_not_searched)) continue;
    throw bad_input("this output lies among the input pictures of {}; choose a folder outside it", input.string())
        .at({.file = output.string()});
  }
}

Results compare_folders(const FolderDiff& folders, const DiffOptions& options) {
  Results results;
  const std::vector<PicturePair> pairs = find_pairs(folders, options.root, results.errors);
  if (pairs.empty() && results.errors.empty()) {
    throw bad_input("neither {} nor {} holds a picture", folders.expected.string(), folders.actual.string());
  }
  if (folders.output) check_difference_paths(folders, *folders.output, pairs);

  std::vector<PairResult> outcomes(pairs.size());
  const auto work = [&](jobs::Painter&, std::int64_t index) {
    const PicturePair& pair = pairs[static_cast<std::size_t>(index)];
    std::optional<DifferenceFile> file;
    if (folders.output) file = {.path = difference_path(*folders.output, pair.name), .only_on_failure = true};
    outcomes[static_cast<std::size_t>(index)] = compare_pair(pair, options, file);
  };
  // A painter that draws nothing starts no GL.
  if (const auto failure = jobs::Workers({}, folders.jobs).run(std::ssize(pairs), work)) throw Error(failure->error);
  for (PairResult& outcome : outcomes) {
    results.tests.push_back(std::move(outcome.test));
    std::ranges::move(outcome.warnings, std::back_inserter(results.warnings));
  }
  return results;
}

}  // namespace offstage::golden
