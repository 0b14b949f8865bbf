#include "cli/scarcity.hpp"

#include <fcntl.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <charconv>
#include <csignal>
#include <cstddef>
#include <string_view>
#include <tuple>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/memory.hpp"

namespace offstage::cli {
namespace {

bool is_memory_exhausted() {
  if (errno == ENOMEM) return true;
  constexpr std::size_t little = std::size_t{64} << 20U;
  return mmap(nullptr, little, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED;
}

void put(int stream, std::string_view text) { std::ignore = write(stream, text.data(), text.size()); }

/// Any other crash stays one.
template <bool AsJson>
void on_crash(int number) {
  if (!is_memory_exhausted()) {
    std::signal(number, SIG_DFL);
    std::raise(number);
    return;
  }
  static constinit std::atomic_flag is_told;
  while (is_told.test_and_set()) pause();
  put(STDERR_FILENO, "offstage: out of memory; a smaller picture or fewer jobs would need less\n");
  if (AsJson) put(STDOUT_FILENO, "{\"errors\":[{\"message\":\"out of memory\"}],\"warnings\":[]}\n");
  _exit(static_cast<int>(Fault::machine));
}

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

void prepare_for_scarce_memory(bool as_json) {
  if (!memory_limit()) return;
#ifdef __GLIBC__
  // A thread's own heap takes 64 MiB of the limit, used or not.
  mallopt(M_ARENA_MAX, 1);  // NOLINT(concurrency-mt-unsafe)
#endif
  // The main thread's stack may be what cannot grow.
  static std::array<char, 65'536> spare_stack;
  const stack_t stack{.ss_sp = spare_stack.data(), .ss_flags = 0, .ss_size = spare_stack.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action{};
  action.sa_handler = as_json ? on_crash<true> : on_crash<false>;
  action.sa_flags = SA_ONSTACK;
  for (const int number : {SIGABRT, SIGBUS, SIGILL, SIGSEGV, SIGTRAP}) sigaction(number, &action, nullptr);
}

bool threads_are_scarce() {
  constexpr rlim_t plenty = 1'024;
  rlimit processes{};
  return memory_limit() || (getrlimit(RLIMIT_NPROC, &processes) == 0 && processes.rlim_cur < plenty) ||
         allows_fewer_tasks("/sys/fs/cgroup/pids.max", plenty) ||
         allows_fewer_tasks("/sys/fs/cgroup/pids/pids.max", plenty);
}

}  // namespace offstage::cli
