#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <vector>

#include "jobs/file_identity.hpp"

namespace offstage::jobs {

/// Whatever writes or deletes a file asks here first, so that nothing of the user's is lost. A refusal is bad input.
/// Threads may share it.
class WriteGuard {
 public:
  /// `bystanders` are pictures that lie among the run's sources, though it does not read them.
  explicit WriteGuard(std::vector<std::filesystem::path> files_read, std::vector<std::filesystem::path> bystanders = {})
      : files_read_(std::move(files_read)), bystanders_(std::move(bystanders)) {}

  /// A picture replaces no input, and no picture beside a source picture unless offstage wrote that one. Returns where
  /// it will lie, settled but for its own name.
  std::filesystem::path admit_picture(const std::filesystem::path& output) const;
  /// The same, for a name that was made from the user's files or values. It must also stay in the `folder` that they
  /// named.
  std::filesystem::path admit_picture(const std::filesystem::path& output, const std::filesystem::path& folder) const;

  /// Deletes a file that offstage wrote in `folder`, unless the run has read it. Returns whether it did.
  bool remove(const std::filesystem::path& file, const std::filesystem::path& folder) const;

 private:
  struct Sources {
    std::map<FileIdentity, const std::filesystem::path*> inputs;
    std::set<std::filesystem::path> picture_folders;  ///< Settled.
  };

  const Sources& sources() const;
  std::filesystem::path settled_folder(const std::filesystem::path& folder) const;

  std::vector<std::filesystem::path> files_read_;
  std::vector<std::filesystem::path> bystanders_;

  mutable std::mutex mutex_;                ///< Guards what follows.
  mutable std::optional<Sources> sources_;  ///< Found on first need: a run into an empty folder has none.
  mutable std::map<std::filesystem::path, std::filesystem::path> recent_folders_;
};

/// Whether offstage wrote a picture, and no editor has saved it since.
bool is_own_picture(const std::filesystem::path& file);

/// Throws if a link takes `path` out of `folder`.
void require_inside(const std::filesystem::path& path, const std::filesystem::path& folder);

/// State and reports are never written through a link. This throws if `path` is one, or passes one in the current
/// project; those elsewhere are the machine's own.
void refuse_links(const std::filesystem::path& path);
/// The same, for every link after the `folder` that the user named, with which `path` starts.
void refuse_links(const std::filesystem::path& path, const std::filesystem::path& folder);

}  // namespace offstage::jobs
