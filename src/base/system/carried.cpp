#include "base/system/carried.hpp"

#include <string>
#include <system_error>

namespace offstage {

std::optional<std::filesystem::path> carried_file(std::string_view name) {
  std::error_code failure;
  const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe", failure);
  if (failure) return std::nullopt;
  std::filesystem::path file = program.parent_path().parent_path() / "lib/offstage" / name;
  if (!std::filesystem::exists(file, failure)) return std::nullopt;
  return file;
}

std::optional<std::filesystem::path> carried_library(std::string_view soname) {
  return carried_file(std::string("offstage-").append(soname));
}

}  // namespace offstage
