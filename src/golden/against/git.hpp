#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace offstage::golden {

/// Runs git in one work tree, with no shell, no hooks, and nothing written to the repository on the side.
class Git {
 public:
  using Words = std::vector<std::string>;

  /// With an `index`, that file stands in for the repository's own.
  explicit Git(std::filesystem::path work_tree, std::filesystem::path index = {})
      : work_tree_(std::move(work_tree)), index_(std::move(index)) {}

  /// What it prints. If it fails, that is bad input, in git's own words.
  std::string run(const Words& words, const std::string& input = {}) const;
  /// The same, as the entries that `-z` parts.
  Words list(const Words& words) const;
  /// The hash of the commit that a user's text names, if there is one.
  std::optional<std::string> find_commit(const std::string& revision) const;

 private:
  struct Outcome {
    bool succeeded = false;
    std::string out;
    std::string messages;
  };

  Outcome attempt(const Words& words, const std::string& input = {}) const;

  std::filesystem::path work_tree_;
  std::filesystem::path index_;
};

}  // namespace offstage::golden
