#pragma once

#include <filesystem>
#include <string>

#include "golden/record/record.hpp"
#include "jobs/inputs/input.hpp"

/// The way back from a golden to its input.
namespace offstage::golden {

/// A golden's path, taken apart.
struct GoldenPath {
  std::filesystem::path folder;  ///< Of goldens.
  std::string name;              ///< The input's.
  bool is_row = false;
  bool is_numbered = false;  ///< As a row or a frame.
};

/// `menu` for `menu@30`.
std::string without_frame(const std::string& stem);

/// The record tells an atlas's frames, a row's key, and a name that looks like a row's or a frame's.
GoldenPath parse_golden_path(const std::filesystem::path& golden, const Record& record = {});

/// Its folder is settled. Its own name may be a link's.
std::filesystem::path settled_input(const std::filesystem::path& input);

/// The git work tree that holds a folder, or else the current folder if that does, or else that folder. It is settled.
std::filesystem::path project_around(const std::filesystem::path& folder);

/// The `source` of a golden's record. `goldens` is what --golden names, or empty.
std::string source_of(const jobs::Input& input, const std::filesystem::path& golden,
                      const std::filesystem::path& goldens);

}  // namespace offstage::golden
