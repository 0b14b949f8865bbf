#include "cli/scarcity.hpp"

#include <fcntl.h>
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <charconv>

#include "base/io/files.hpp"
#include "base/system/memory.hpp"

namespace offstage::cli {
namespace {

/// A container's limit. Without one, the file is absent or says "max".
bool allows_fewer_tasks(const char* pids_max, rlim_t wanted) {
  const Descriptor file(open(pids_max, O_RDONLY | O_CLOEXEC));
  std::array<char, 32> text{};
  if (!file.is_open() || read(file.number(), text.data(), text.size()) <= 0) return false;
  rlim_t max = wanted;
  std::from_chars(text.begin(), text.end(), max);
  return max < wanted;
}

}  // namespace

void prepare_for_scarce_memory() {
#ifdef __GLIBC__
  // A thread's own heap takes 64 MiB of the limit, used or not.
  if (memory_limit()) mallopt(M_ARENA_MAX, 1);  // NOLINT(concurrency-mt-unsafe)
#endif
}

bool threads_are_scarce() {
  constexpr rlim_t plenty = 1'024;
  rlimit processes{};
  return memory_limit() || (getrlimit(RLIMIT_NPROC, &processes) == 0 && processes.rlim_cur < plenty) ||
         allows_fewer_tasks("/sys/fs/cgroup/pids.max", plenty) ||
         allows_fewer_tasks("/sys/fs/cgroup/pids/pids.max", plenty);
}

}  // namespace offstage::cli
