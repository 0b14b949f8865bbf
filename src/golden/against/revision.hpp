#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>

#include "base/error.hpp"
#include "golden/against/git.hpp"
#include "golden/against/scratch_folder.hpp"

namespace offstage::golden {

/// A mirror of the machine's files, in which one work tree is as a git revision had it. Only the files that differ are
/// checked out. The rest are links to the present ones, and so is what git ignores, and all that lies outside.
class Revision {
 public:
  /// `work_tree` is settled. A name that is no commit's is bad input.
  Revision(const std::filesystem::path& work_tree, std::string name);

  const std::string& commit() const { return commit_; }
  const std::filesystem::path& mirror() const { return mirror_; }
  /// Where the mirror has a file or a folder.
  std::filesystem::path mirrored(const std::filesystem::path& path) const;
  /// Whether a file of the mirror is the revision's, and not one that git ignores.
  bool has(const std::filesystem::path& file) const;

  /// With `main:ui/menu.json` for each path in the mirror.
  std::string labelled(std::string text) const;
  /// Why reading that path of the mirror does not give what the revision had, if it does not.
  std::optional<Error> flaw_of(const std::filesystem::path& path) const;

 private:
  void link_surroundings();
  void copy_tree(const std::filesystem::path& folder, const std::string& commit);
  void copy_submodule(const std::filesystem::path& folder, const std::string& commit);
  void link_ignored(const std::filesystem::path& folder, const Git& git);
  std::filesystem::path in_mirror(const std::filesystem::path& whole) const { return mirror_ / whole.relative_path(); }

  std::filesystem::path work_tree_;
  std::string name_;
  std::string commit_;
  ScratchFolder scratch_;
  std::filesystem::path mirror_;
  std::set<std::filesystem::path> changed_;  ///< In the work tree.
  std::set<std::filesystem::path> ignored_;  ///< In the mirror, like the next.
  std::set<std::filesystem::path> absent_submodules_;
};

}  // namespace offstage::golden
