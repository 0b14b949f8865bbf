#pragma once

#include <filesystem>
#include <memory>
#include <span>

#include "base/error.hpp"

namespace offstage {

/// Which files a run may read: those that the user named, and those in some folders or in the machine's font folders.
/// No answer depends on whether a file outside them exists. Copies are cheap.
class ReadRoot {
 public:
  using Paths = std::span<const std::filesystem::path>;

  /// Holds every file.
  ReadRoot() = default;
  /// With no `folders`, it takes the projects of the current folder and of all that is `named`. Anything but a folder
  /// among `folders` is bad input.
  ReadRoot(Paths folders, Paths named);

  /// For a caller that names one more file later. Folders that the user chose stay as they are.
  ReadRoot with_project_of(const std::filesystem::path& file) const;

  /// It also holds each of its files at the same path below `mirror`, which is settled.
  ReadRoot with_mirror(const std::filesystem::path& mirror) const;

  /// Whether the user chose the folders.
  bool is_chosen() const;

  /// Whether the path ends inside, once its links and `..` are followed. Nothing need be there.
  bool holds(const std::filesystem::path& path) const;
  /// For a path that it does not hold. The error's place is the file.
  Error refusal(const std::filesystem::path& path) const;
  /// Throws that unless it holds the path. Ask before looking at the file in any other way.
  void require(const std::filesystem::path& path) const;

 private:
  struct Bounds;

  std::shared_ptr<const Bounds> bounds_;  ///< Null if there are none.
};

}  // namespace offstage
