#pragma once

#include <filesystem>
#include <string_view>

#include "cli/args/arguments.hpp"

namespace offstage::cli {

/// Throws unless a report may be written to the `path` that `flag` gave, so that nothing of the user's is lost.
void check_report_path(std::string_view flag, const std::filesystem::path& path, const Arguments& arguments);

}  // namespace offstage::cli
