#include "base/io/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <tuple>
#include <utility>

#include "base/error.hpp"
#include "base/io/missing_file.hpp"
#include "base/io/paths.hpp"
#include "base/limits.hpp"
#include "base/strings/spelling.hpp"

namespace offstage {
namespace {

namespace fs = std::filesystem;

constexpr mode_t new_file_mode = 0666;  // Narrowed by the umask.

Error unreadable(const fs::path& path, std::string_view cause) {
  return bad_input("cannot read: {}", cause).at({.file = path.string()});
}

Error too_large(const fs::path& path, std::size_t size, std::size_t limit) {
  return unreadable(path, fmt::format("{} bytes is over the limit of {}", size, limit));
}

fs::path folder_of(const fs::path& path) { return path.has_parent_path() ? path.parent_path() : "."; }

/// The system would take such a name to end at the zero, and use another file.
void refuse_zero_in(const fs::path& path) {
  if (path.native().find('\0') == std::string::npos) return;
  throw bad_input("the file name {} has a zero byte in it", in_quotes(path.native()));
}

/// A pipe, a device or a name such as /dev/stdout: renaming a file over it would destroy it.
bool is_stream(const fs::path& path) {
  std::error_code absent;
  const fs::file_status status = fs::status(path, absent);
  return fs::is_other(status) || (fs::exists(status) && is_device_name(path));
}

/// Offers `claim` hidden names beside `path` until one is free. Empty, with errno set, if it fails in another way.
template <class Claim>
fs::path claim_draft_name(const fs::path& path, const Claim& claim) {
  for (int attempt = 0;; ++attempt) {
    fs::path name = folder_of(path) / fmt::format(".offstage-{}-{}.part", gettid(), attempt);
    if (claim(name.c_str())) return name;
    if (errno != EEXIST) return {};
  }
}

/// A file that is replaced keeps its owner, and stays as private as it was. Only root can give a file away, and some
/// file systems keep none of this, so failing is no fault.
void copy_permissions(const fs::path& earlier, const Descriptor& draft) {
  struct stat status{};
  if (lstat(earlier.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return;
  if (fchown(draft.number(), status.st_uid, status.st_gid) != 0) {
    std::ignore = fchown(draft.number(), static_cast<uid_t>(-1), status.st_gid);
  }
  fchmod(draft.number(), status.st_mode & ACCESSPERMS);
  constexpr const char* access_list = "system.posix_acl_access";
  if (const ssize_t size = lgetxattr(earlier.c_str(), access_list, nullptr, 0); size > 0) {
    Bytes entries(static_cast<std::size_t>(size));
    lgetxattr(earlier.c_str(), access_list, entries.data(), entries.size());
    fsetxattr(draft.number(), access_list, entries.data(), entries.size(), 0);
  }
}

}  // namespace

Descriptor::Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
  std::swap(number_, other.number_);
  return *this;
}

Descriptor::~Descriptor() {
  if (is_open()) close(number_);
}

bool Descriptor::write_all(ByteView bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = write(number_, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes = bytes.subspan(static_cast<std::size_t>(count));
  }
  return true;
}

Bytes read_file(const fs::path& path) {
  refuse_zero_in(path);
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status{};
  if (!file.is_open() || fstat(file.number(), &status) != 0) throw cannot_read(path, errno);
  const auto stated_size = static_cast<std::size_t>(status.st_size);
  const std::size_t limit = S_ISREG(status.st_mode) ? limits::file_bytes : limits::piped_bytes;
  if (stated_size > limit) throw too_large(path, stated_size, limit);

  // One byte more than was stated finds the end without growing. A pipe states 0.
  Bytes bytes(stated_size + 1);
  std::size_t filled = 0;
  while (true) {
    const ssize_t count = read(file.number(), bytes.data() + filled, bytes.size() - filled);
    if (count == 0) break;
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) throw cannot_read(path, errno);
    filled += static_cast<std::size_t>(count);
    if (filled > limit) throw too_large(path, filled, limit);
    if (filled == bytes.size()) bytes.resize(std::min(2 * filled + 4096, limit + 1));
  }
  bytes.resize(filled);
  return bytes;
}

Bytes read_head(const fs::path& path) {
  if (std::error_code absent; !fs::is_regular_file(path, absent)) return {};
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  Bytes head(head_bytes);
  const ssize_t count = file.is_open() ? read(file.number(), head.data(), head.size()) : 0;
  head.resize(static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
  return head;
}

AtomicFile::AtomicFile(fs::path path) : path_(std::move(path)) {
  refuse_zero_in(path_);
  if (is_stream(path_)) {
    draft_ = Descriptor(open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
    if (!draft_.is_open()) fail(errno);
    streams_ = true;
    return;
  }

  std::error_code error;
  fs::create_directories(folder_of(path_), error);
  if (error) fail(error.value());

  // A draft with no name leaves nothing behind when the process is killed. Naming it later takes /proc.
  if (access("/proc/self/fd", X_OK) == 0) {
    draft_ = Descriptor(open(folder_of(path_).c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, new_file_mode));
  }
  if (draft_.is_open()) return;
  draft_path_ = claim_draft_name(path_, [&](const char* name) {
    draft_ = Descriptor(open(name, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, new_file_mode));
    return draft_.is_open();
  });
  if (draft_path_.empty()) fail(errno);
}

AtomicFile::~AtomicFile() {
  if (!draft_path_.empty()) unlink(draft_path_.c_str());
}

void AtomicFile::append(ByteView bytes) {
  if (!draft_.write_all(bytes)) fail(errno);
}

void AtomicFile::commit() {
  // Network file systems report a failed write only on closing.
  if (close(dup(draft_.number())) != 0) fail(errno);
  if (streams_) return;
  copy_permissions(path_, draft_);
  if (draft_path_.empty()) {
    const std::string source = fmt::format("/proc/self/fd/{}", draft_.number());
    const auto link_as = [&](const char* name) {
      return linkat(AT_FDCWD, source.c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
    };
    if (link_as(path_.c_str())) return;
    draft_path_ = claim_draft_name(path_, link_as);
    if (draft_path_.empty()) fail(errno);
  }
  if (rename(draft_path_.c_str(), path_.c_str()) != 0) fail(errno);
  draft_path_.clear();
}

void AtomicFile::fail(int cause) const {
  throw machine_fault("cannot write: {}", std::generic_category().message(cause)).at({.file = path_.string()});
}

void write_file(const fs::path& path, ByteView bytes) {
  AtomicFile file(path);
  file.append(bytes);
  file.commit();
}

}  // namespace offstage
