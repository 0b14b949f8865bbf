#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>

#include "base/bytes.hpp"
#include "golden/results.hpp"

namespace offstage::golden {

/// What `--failures` keeps of a run: its JSON report, with the details that the other reports need.
struct ResultsFile {
  static constexpr std::string_view name = "results.json";
  /// How each starts, in any release.
  static constexpr std::string_view opening = R"({"offstage_results":)";
  static constexpr int format_version = 1;

  Results results;
  std::set<std::string> pictures;  ///< Those beside it, from its folder.
};

std::string results_file_text(const Results& results, const std::set<std::string>& pictures);

/// Damage is bad input, with its place in the file.
ResultsFile read_results_file(ByteView bytes, const std::filesystem::path& path);

}  // namespace offstage::golden
