#pragma once

#include <filesystem>
#include <string>

namespace offstage {

/// By their names alone. A folder is within itself.
bool is_within(const std::filesystem::path& path, const std::filesystem::path& folder);

/// Where a path leads, or will lead once its folders are made: absolute, with no links, and the same for every
/// spelling.
std::filesystem::path settled(const std::filesystem::path& path);

/// The git work tree that holds a folder, or else that folder. It is settled.
std::filesystem::path project_of(const std::filesystem::path& folder);

/// In lower case, with its dot.
std::string ending_of(const std::filesystem::path& path);

/// A name such as /dev/stdout or /dev/fd/3, which stands for something that is already open.
bool is_device_name(const std::filesystem::path& path);

}  // namespace offstage
