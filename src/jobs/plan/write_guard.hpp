#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "jobs/file_identity.hpp"

namespace offstage::jobs {

struct Input;

/// Where a run that searches folders has the user's pictures round it, though it does not read them.
struct SearchedFolders {
  std::set<std::filesystem::path> of_sources;  ///< Those that directly hold an input or a bystander.
  std::set<std::filesystem::path> named;

  static SearchedFolders of(std::span<const Input> inputs, std::span<const std::filesystem::path> bystanders = {});
};

/// Whatever writes or deletes a file asks here first, so that nothing of the user's is lost. A refusal is bad input.
/// Threads may share it.
class WriteGuard {
 public:
  explicit WriteGuard(std::vector<std::filesystem::path> files_read, SearchedFolders searched = {})
      : files_read_(std::move(files_read)), searched_(std::move(searched)) {}

  /// A picture replaces no input and no golden. Unless offstage wrote it, neither does it replace a picture among the
  /// sources, or an original anywhere in a searched folder. Returns where it will lie, settled but for its own name.
  std::filesystem::path admit_picture(const std::filesystem::path& output) const;
  /// The same, for a name that was made from the user's files or values. It must also stay in the `folder` that they
  /// named.
  std::filesystem::path admit_picture(const std::filesystem::path& output, const std::filesystem::path& folder) const;

  /// Deletes a file that offstage wrote in `folder`, unless the run has read it. Returns whether it did.
  bool remove(const std::filesystem::path& file, const std::filesystem::path& folder) const;

 private:
  struct Sources {
    std::map<FileIdentity, const std::filesystem::path*> inputs;
    std::set<std::filesystem::path> picture_folders;  ///< Settled, like the next.
    std::vector<std::filesystem::path> searched;
  };

  const Sources& sources() const;
  std::filesystem::path settled_folder(const std::filesystem::path& folder) const;

  std::vector<std::filesystem::path> files_read_;
  SearchedFolders searched_;

  mutable std::mutex mutex_;                ///< Guards what follows.
  mutable std::optional<Sources> sources_;  ///< Found on first need: a run into an empty folder has none.
  mutable std::map<std::filesystem::path, std::filesystem::path> recent_folders_;
};

/// Throws if a link takes `path` out of `folder`.
void require_inside(const std::filesystem::path& path, const std::filesystem::path& folder);

/// State and reports are never written through a link. This throws if `path` is one, or passes one in the current
/// project; those elsewhere are the machine's own.
void refuse_links(const std::filesystem::path& path);
/// The same, for every link after the `folder` that the user named, with which `path` starts.
void refuse_links(const std::filesystem::path& path, const std::filesystem::path& folder);

}  // namespace offstage::jobs
