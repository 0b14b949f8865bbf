#pragma once

#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include "base/digest.hpp"
#include "base/io/read_root.hpp"

namespace offstage::assets {

/// Whether it has a `*`, a `?` or a `[`.
bool is_glob(std::string_view name);

struct GlobMatches {
  std::vector<std::filesystem::path> files;  ///< In the order of their bytes.
  /// The folders that were listed and the paths that may be links. While the root holds these, it holds every file.
  std::vector<std::filesystem::path> gates;

  /// It changes when a file does, or when others would match. Nothing if that may happen unseen.
  std::optional<Digest> version() const;
};

/// As a shell matches, with `**` for any number of folders. A part that is the very name of something stands for that.
/// Leaving the root, or passing limits::font_files, is bad input.
GlobMatches match_glob(const std::filesystem::path& pattern, const ReadRoot& root);

}  // namespace offstage::assets
