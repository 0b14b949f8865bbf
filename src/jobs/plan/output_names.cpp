#include "jobs/plan/output_names.hpp"

#include <algorithm>
#include <cstdlib>
#include <string>
#include <vector>

#include "base/io/paths.hpp"
#include "base/strings/caseless.hpp"
#include "base/strings/spelling.hpp"

namespace offstage::jobs {
namespace {

namespace fs = std::filesystem;

Digest key_of(const fs::path& path) { return Digest::of(as_bytes(path.native())); }

/// Only trying tells, as ext4 folds names folder by folder, and a network's disk as its server does.
bool disk_confuses(const fs::path& one, const fs::path& other) {
  const auto [name, other_name] = std::mismatch(one.begin(), one.end(), other.begin(), other.end());
  if (name == one.end() || other_name == other.end()) return false;
  fs::path folder;
  std::error_code error;
  for (auto part = one.begin(); part != name && fs::is_directory(folder / *part, error); ++part) folder /= *part;
  std::string trial = folder / ".offstage-XXXXXX";
  if (mkdtemp(trial.data()) == nullptr) return false;
  const bool confuses = fs::create_directory(trial / *name, error) && fs::exists(trial / *other_name, error);
  fs::remove_all(trial, error);
  return confuses;
}

}  // namespace

OutputNames::Claim OutputNames::claim(std::int64_t number, const fs::path& destination) {
  const Digest key = key_of(destination);
  if (const auto earlier = files_.find(key); earlier != files_.end()) return {.taken_by = earlier->second};
  if (const auto earlier = folders_.find(key); earlier != folders_.end()) throw in_the_way(number, earlier->second);

  Claim claim;
  const Digest folded = Digest::of(as_bytes(caseless(destination.native())));
  for (const auto* known : {&files_, &folded_files_}) {
    if (const auto twin = known->find(folded); twin != known->end()) {
      claim.warning = lookalike_warning(twin->second, number);
    }
  }
  claim_folders(number, destination);
  files_.emplace(key, number);
  if (folded != key) folded_files_.emplace(folded, number);
  return claim;
}

void OutputNames::claim_folders(std::int64_t number, const fs::path& destination) {
  std::vector<Digest> needed;
  for (fs::path folder = destination.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
    const Digest key = key_of(folder);
    if (folders_.contains(key)) break;
    if (const auto earlier = files_.find(key); earlier != files_.end()) throw in_the_way(earlier->second, number);
    std::error_code absent;
    if (const fs::file_status status = fs::status(folder, absent); fs::exists(status) && !fs::is_directory(status)) {
      throw machine_fault("cannot write: {} is a file, not a folder", in_quotes(folder.filename().string()))
          .at({.file = path_of_(number).string()});
    }
    needed.push_back(key);
  }
  for (const Digest& key : needed) folders_.emplace(key, number);
}

Error OutputNames::in_the_way(std::int64_t file, std::int64_t below) const {
  return bad_input("{} would be both a file and the folder of {}", in_quotes(path_of_(file).string()),
                   in_quotes(path_of_(below).string()));
}

Diagnostic OutputNames::lookalike_warning(std::int64_t earlier, std::int64_t number) const {
  const fs::path one = path_of_(earlier);
  const fs::path other = path_of_(number);
  const std::string fact = fmt::format("{} and {} differ only in letter case or Unicode normal form",
                                       in_quotes(one.native()), in_quotes(other.native()));
  const auto spelt = [](const fs::path& path) { return settled(path.parent_path()) / path.filename(); };
  if (disk_confuses(spelt(one), spelt(other))) throw bad_input("{}, and this disk takes them for one file", fact);
  return {.message = fact + ", so macOS or Windows would take them for one file"};
}

}  // namespace offstage::jobs
