#pragma once

#include <filesystem>
#include <span>
#include <string_view>

#include "jobs/render.hpp"

namespace offstage::jobs {

/// What the start of every index holds, so that one is known again.
inline constexpr std::string_view index_mark = R"(<meta name="generator" content="offstage thumbnail">)";

/// Writes a page that shows the pictures by their inputs' folders. It needs no file but them, and links them from
/// where it lies.
void write_index(const std::filesystem::path& path, std::span<const MadePicture> pictures);

}  // namespace offstage::jobs
