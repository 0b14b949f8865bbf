#include "base/system/installed_builds.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <vector>

#include "base/io/files.hpp"
#include "base/system/carried.hpp"

namespace offstage {
namespace {

/// Those of LD_LIBRARY_PATH and of the program's run path, then the system's.
std::vector<std::filesystem::path> library_folders() {
  const std::unique_ptr<void, int (*)(void*)> program(dlopen(nullptr, RTLD_LAZY), dlclose);
  Dl_serinfo sizes{};
  if (!program || dlinfo(program.get(), RTLD_DI_SERINFOSIZE, &sizes) != 0) return {};
  std::vector<Dl_serinfo> room(sizes.dls_size / sizeof sizes + 1, sizes);
  if (dlinfo(program.get(), RTLD_DI_SERINFO, room.data()) != 0) return {};
  std::vector<std::filesystem::path> folders;
  const Dl_serpath* const paths = &room.front().dls_serpath[0];
  for (unsigned i = 0; i < sizes.dls_cnt; ++i) folders.emplace_back(paths[i].dls_name);
  return folders;
}

/// A library's first page holds its build ID. Its path and its times differ between copies of one build.
bool add_build(Hasher& hasher, const std::filesystem::path& library) {
  const Descriptor file(open(library.c_str(), O_RDONLY | O_CLOEXEC));
  std::array<std::uint8_t, 4'096> head{};
  struct stat status{};
  if (!file.is_open() || fstat(file.number(), &status) != 0) return false;
  if (read(file.number(), head.data(), head.size()) <= 0) return false;
  hasher.add(status.st_size).add(Digest::of(head));
  return true;
}

void add_library(Hasher& hasher, const std::vector<std::filesystem::path>& folders, const char* soname) {
  if (const auto carried = carried_library(soname); carried && add_build(hasher, *carried)) return;
  for (const std::filesystem::path& folder : folders) {
    if (add_build(hasher, folder / soname)) return;
  }
}

}  // namespace

Digest installed_builds(std::span<const char* const> sonames) {
  const std::vector<std::filesystem::path> folders = library_folders();
  Hasher hasher;
  for (const char* const name : sonames) add_library(hasher, folders, name);
  return hasher.digest();
}

}  // namespace offstage
