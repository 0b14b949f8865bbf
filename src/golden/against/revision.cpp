#include "golden/against/revision.hpp"

#include <algorithm>
#include <utility>

#include "base/io/foreign_file.hpp"
#include "base/io/paths.hpp"
#include "base/strings/spelling.hpp"
#include "golden/golden_path.hpp"

namespace offstage::golden {
namespace {

namespace fs = std::filesystem;

bool is_there(const fs::path& path) {
  std::error_code absent;
  return fs::exists(fs::symlink_status(path, absent));
}

std::string commit_named(const std::string& name, const Git& git) {
  const bool is_shallow = git.run({"rev-parse", "--is-shallow-repository"}).starts_with("true");
  if (std::optional<std::string> commit = git.find_commit(name)) return *std::move(commit);
  throw bad_input("--against: the repository has no revision {}; {}", in_quotes(name),
                  is_shallow ? R"(this clone is shallow, so fetch it first, as with "git fetch --unshallow", or )"
                               R"("fetch-depth: 0" on GitHub Actions)"
                             : "name a branch, a tag or a commit that has been fetched");
}

/// Those that may not be as the commit has them. git is not asked to look closer, as it would write its index.
std::set<std::string> files_in_doubt(const Git& git, const std::string& commit, const fs::path& folder) {
  const Git::Words changed =
      git.list({"diff-index", "-z", "--name-only", "--no-renames", "--ignore-submodules", commit, "--"});
  std::set<std::string> files(changed.begin(), changed.end());
  for (const std::string& entry : git.list({"ls-files", "-z", "-v"})) {
    // Any other tag says that git does not look at the file.
    if (!entry.starts_with('H') && is_there(folder / entry.substr(2))) files.insert(entry.substr(2));
  }
  return files;
}

}  // namespace

Revision::Revision(const fs::path& work_tree, std::string name)
    : work_tree_(work_tree),
      name_(std::move(name)),
      commit_(commit_named(name_, Git(work_tree_))),
      scratch_(work_tree),
      mirror_(scratch_.path() / "files") {
  try {
    link_surroundings();
    copy_tree(work_tree_, commit_);
  } catch (const fs::filesystem_error& error) {
    throw machine_fault("--against: cannot copy the revision into {}: {}",
                        in_quotes(scratch_.path().parent_path().native()), error.code().message());
  }
}

/// A scene may name `../../brand/logo.png`.
void Revision::link_surroundings() {
  fs::create_directories(in_mirror(work_tree_));
  for (fs::path inner = work_tree_; inner.has_relative_path(); inner = inner.parent_path()) {
    std::error_code error;
    for (fs::directory_iterator entry(inner.parent_path(), error), end; entry != end; entry.increment(error)) {
      if (entry->path() != inner) fs::create_symlink(entry->path(), in_mirror(entry->path()));
    }
  }
}

void Revision::copy_tree(const fs::path& folder, const std::string& commit) {
  const Git git(folder);
  const std::set<std::string> in_doubt = files_in_doubt(git, commit, folder);
  for (const std::string& file : in_doubt) changed_.insert(folder / file);

  // Reading it into an index makes git refuse any path that would leave the folder.
  fs::remove(scratch_.path() / "index");
  const Git aside(folder, scratch_.path() / "index");
  aside.run({"read-tree", "--no-sparse-checkout", "--no-recurse-submodules", commit});
  std::string to_check_out;
  std::vector<std::pair<fs::path, std::string>> submodules;
  for (const std::string& entry : aside.list({"ls-files", "-z", "--stage"})) {
    // The mode, a space, the hash, a space, the stage, a tab and the path.
    const std::string file = entry.substr(entry.find('\t') + 1);
    const std::size_t hash = entry.find(' ') + 1;
    const fs::path present = folder / file;
    if (entry.starts_with("160000")) {
      fs::create_directories(in_mirror(present));
      submodules.emplace_back(present, entry.substr(hash, entry.find(' ', hash) - hash));
    } else if (in_doubt.contains(file) || entry.starts_with("120000")) {
      to_check_out += file + '\0';
    } else if (std::error_code absent; fs::is_regular_file(present, absent)) {
      fs::create_directories(in_mirror(present).parent_path());
      fs::create_symlink(present, in_mirror(present));
    }
  }
  aside.run({"checkout-index", "-z", "--stdin", "--prefix=" + (in_mirror(folder) / "").native()}, to_check_out);
  for (const auto& [submodule, its_commit] : submodules) copy_submodule(submodule, its_commit);
  link_ignored(folder, git);
}

void Revision::copy_submodule(const fs::path& folder, const std::string& commit) {
  const bool is_plain = settled(folder) == folder && settled(in_mirror(folder)) == in_mirror(folder);
  if (is_plain && is_there(folder / ".git") && Git(folder).find_commit(commit)) return copy_tree(folder, commit);
  absent_submodules_.insert(in_mirror(folder));
}

/// No revision has installed packages and built files, and scenes use them.
void Revision::link_ignored(const fs::path& folder, const Git& git) {
  for (std::string& name : git.list({"ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"})) {
    if (name.ends_with('/')) name.pop_back();
    const fs::path link = in_mirror(folder / name);
    if (is_there(link) || settled(link.parent_path()) != link.parent_path()) continue;
    // The revision may have a file where the folder would be.
    std::error_code in_the_way;
    fs::create_directories(link.parent_path(), in_the_way);
    if (in_the_way) continue;
    fs::create_symlink(folder / name, link);
    ignored_.insert(link);
  }
}

fs::path Revision::mirrored(const fs::path& path) const {
  std::error_code absent;
  return in_mirror(fs::is_directory(path.empty() ? "." : path, absent) ? settled(path) : settled_input(path));
}

bool Revision::has(const fs::path& file) const {
  const fs::path whole = settled_input(file);
  return is_within(whole, mirror_) && !ignored_.contains(whole);
}

std::string Revision::labelled(std::string text) const {
  const auto replace = [&](const std::string& old, const std::string& with) {
    for (std::size_t at = text.find(old); at != std::string::npos; at = text.find(old, at + with.size()))
      text.replace(at, old.size(), with);
  };
  replace(in_mirror(work_tree_) / "", name_ + ':');
  replace(mirror_, "");
  return text;
}

std::optional<Error> Revision::flaw_of(const fs::path& path) const {
  const fs::path end = settled(path);
  const auto flaw = [&](std::string_view cause) {
    return bad_input("cannot be read as the revision had it: {}", cause).at({.file = labelled(path)});
  };
  if (std::ranges::any_of(absent_submodules_, [&](const fs::path& submodule) { return is_within(end, submodule); }))
    return flaw(
        R"(its submodule lacks that commit; run "git submodule update --init", and "git fetch --unshallow" there)");
  if (const auto kind = foreign_kind_of(read_head(end)); kind && kind->role == ForeignKind::Role::stand_in)
    return flaw(R"(it is a Git LFS pointer; run "git lfs install" and "git lfs fetch" for that revision)");
  std::error_code absent;
  if (!changed_.contains(end) || !fs::is_regular_file(end, absent)) return std::nullopt;
  if (fs::is_regular_file(in_mirror(end), absent) && read_file(end) == read_file(in_mirror(end))) return std::nullopt;
  return flaw(
      "an absolute path or a link leads to the work tree's file, which has changed; name it by a relative path");
}

}  // namespace offstage::golden
