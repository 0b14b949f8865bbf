#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "cli/args/arguments.hpp"
#include "cli/args/command.hpp"
#include "jobs/plan/output_pattern.hpp"

/// Where pictures go: files, or standard output.
namespace offstage::cli {

Flag output_flag();
Flag format_flag();
/// One of that flag's choices.
image::Format format_named(std::string_view name);

/// Goes with `--quality`.
Flag chroma_flag();
std::optional<image::Chroma> read_chroma(const Arguments& arguments);

/// Why `--lossless`, `--quality`, `--chroma` or `--compression` would change nothing, if so.
std::optional<std::string> why_idle(std::string_view flag, image::Format format, bool asks_lossless);

/// Reads `--output` and `--format`, and refuses what cannot go with standard output.
jobs::OutputPattern read_output(const Arguments& arguments);

}  // namespace offstage::cli
