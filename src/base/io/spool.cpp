#include "base/io/spool.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <string>
#include <system_error>

#include "base/error.hpp"

namespace offstage {
namespace {

Error spool_fault() { return machine_fault("cannot use a temporary file: {}", std::generic_category().message(errno)); }

}  // namespace

Spool::Spool(const std::filesystem::path& folder)
    : file_(open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, S_IRUSR | S_IWUSR)) {
  if (file_.is_open()) return;
  std::error_code none;
  const std::filesystem::path temporary = std::filesystem::temp_directory_path(none);
  std::string name = (none ? "/tmp" : temporary) / "offstage-XXXXXX";
  file_ = Descriptor(mkostemp(name.data(), O_CLOEXEC));
  if (!file_.is_open()) throw spool_fault();
  unlink(name.c_str());
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes the file.
void Spool::append(ByteView bytes) {
  if (!file_.write_all(bytes)) throw spool_fault();
}

void Spool::read(const Take& take) const {
  Bytes part(std::size_t{1} << 16U);
  for (off_t at = 0;;) {
    const ssize_t count = pread(file_.number(), part.data(), part.size(), at);
    if (count < 0) throw spool_fault();
    if (count == 0) return;
    take(ByteView(part).first(static_cast<std::size_t>(count)));
    at += count;
  }
}

Bytes Spool::read(std::size_t start, std::size_t size) const {
  Bytes part(size);
  for (std::size_t done = 0; done < size;) {
    const ssize_t count = pread(file_.number(), &part[done], size - done, static_cast<off_t>(start + done));
    if (count <= 0) throw spool_fault();
    done += static_cast<std::size_t>(count);
  }
  return part;
}

std::size_t Spool::size() const {
  const off_t end = lseek(file_.number(), 0, SEEK_END);
  if (end < 0) throw spool_fault();
  return static_cast<std::size_t>(end);
}

}  // namespace offstage
