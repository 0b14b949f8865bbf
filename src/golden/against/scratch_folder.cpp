#include "golden/against/scratch_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <string>
#include <system_error>

#include "base/error.hpp"
#include "base/io/paths.hpp"

namespace offstage::golden {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view scratch_prefix = "offstage-revision-";
/// It is made once the folder is locked.
constexpr std::string_view scratch_mark = "offstage-made-this";

/// Closed unless the folder is this user's, and no living run has it.
Descriptor lock_scratch(const fs::path& path) {
  Descriptor folder(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  struct stat status{};
  const bool is_ours = folder.is_open() && fstat(folder.number(), &status) == 0 && status.st_uid == geteuid();
  return is_ours && flock(folder.number(), LOCK_EX | LOCK_NB) == 0 ? std::move(folder) : Descriptor();
}

void remove_abandoned(const fs::path& temporary) {
  std::error_code error;
  for (fs::directory_iterator entry(temporary, error), end; entry != end; entry.increment(error)) {
    std::error_code ignored;
    const fs::path& path = entry->path();
    if (!path.filename().native().starts_with(scratch_prefix) || !fs::exists(path / scratch_mark, ignored)) continue;
    if (const Descriptor lock = lock_scratch(path); lock.is_open()) fs::remove_all(path, ignored);
  }
}

}  // namespace

ScratchFolder::ScratchFolder(const fs::path& project) {
  std::error_code none;
  fs::path temporary = settled(fs::temp_directory_path(none));
  if (none || is_within(temporary, project)) temporary = settled("/tmp");
  remove_abandoned(temporary);
  std::string name = temporary / (std::string(scratch_prefix) + "XXXXXX");
  if (mkdtemp(name.data()) == nullptr) {
    throw machine_fault("cannot make a temporary folder: {}", std::generic_category().message(errno))
        .at({.file = temporary.string()});
  }
  path_ = name;
  lock_ = lock_scratch(path_);
  if (lock_.is_open()) fs::create_directory(path_ / scratch_mark, none);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace offstage::golden
