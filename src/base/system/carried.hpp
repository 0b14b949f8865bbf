#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

/// The archive, the wheel and the npm package carry libraries in lib/offstage, beside the program's bin.
namespace offstage {

std::optional<std::filesystem::path> carried_file(std::string_view name);

/// A carried library has a soname of its own, so that the machine's Mesa or librsvg never gets it in place of a newer
/// one.
std::optional<std::filesystem::path> carried_library(std::string_view soname);

}  // namespace offstage
