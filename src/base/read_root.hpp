#pragma once

#include <filesystem>

#include "base/error.hpp"

namespace offstage {

/// The folder that a run's files must lie in. No answer depends on whether a file outside it exists.
class ReadRoot {
 public:
  /// Holds every file.
  ReadRoot() = default;
  /// Anything but a folder is bad input.
  explicit ReadRoot(std::filesystem::path folder);

  /// Whether the path ends inside, once its links and `..` are followed. Nothing need be there.
  bool holds(const std::filesystem::path& path) const;
  /// For a path that it does not hold. The error's place is the file.
  Error refusal(const std::filesystem::path& path) const;
  /// Throws that unless it holds the path. Ask before looking at the file in any other way.
  void require(const std::filesystem::path& path) const;

 private:
  std::filesystem::path as_given_;
  std::filesystem::path folder_;  ///< Absolute, with no links. Empty if there is no root.
};

}  // namespace offstage
