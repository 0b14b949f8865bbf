#pragma once

#include <filesystem>
#include <string>

#include "base/error.hpp"

namespace offstage {

/// The end of a message: what may have been meant by a path at which there is nothing. It may be empty.
std::string missing_file_hint(const std::filesystem::path& path);

/// Bad input, at `path`: the system's `cause`, an errno, for not reading it, with that hint.
Error cannot_read(const std::filesystem::path& path, int cause);

}  // namespace offstage
