#include "cli/heap.hpp"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <string_view>

#include "base/system/memory.hpp"

// NOLINTBEGIN(concurrency-mt-unsafe): no other thread has started.
namespace offstage::cli {

#ifdef __GLIBC__
namespace {

constexpr int mebibyte = 1 << 20;
/// Address space, of which only what is touched takes memory.
constexpr int reserve = 64 * mebibyte;
/// The most that glibc lets a heap's block be.
constexpr int largest_block = 32 * mebibyte;

bool is_tuned_by_user() {
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view setting = *entry;
    if (setting.starts_with("MALLOC_") || setting.starts_with("GLIBC_TUNABLES=")) return true;
  }
  return false;
}

}  // namespace

void configure_heap_for_batch() {
  if (is_tuned_by_user() || memory_limit()) return;
  mallopt(M_MMAP_THRESHOLD, largest_block);
  mallopt(M_TRIM_THRESHOLD, largest_block);
}

void configure_heap_for_short_run() {
  // A limit counts the reserve, touched or not.
  if (is_tuned_by_user() || memory_limit()) return;
  // Any other heap grows a page at a time, with a system call for each.
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_MMAP_THRESHOLD, largest_block);
  mallopt(M_TRIM_THRESHOLD, -1);

  void* start = sbrk(0);
  mallopt(M_TOP_PAD, reserve);
  // NOLINTBEGIN(cppcoreguidelines-no-malloc,cppcoreguidelines-owning-memory): it only makes the heap grow.
  void* volatile block = std::malloc(mebibyte);
  std::free(block);
  // NOLINTEND(cppcoreguidelines-no-malloc,cppcoreguidelines-owning-memory)
  mallopt(M_TOP_PAD, mebibyte);

  auto grown = static_cast<std::size_t>(static_cast<char*>(sbrk(0)) - static_cast<char*>(start));
  const auto page = static_cast<std::size_t>(getpagesize());
  if (std::align(page, page, start, grown) != nullptr) madvise(start, grown, MADV_HUGEPAGE);
}
#else
void configure_heap_for_batch() {}
void configure_heap_for_short_run() {}
#endif

}  // namespace offstage::cli
// NOLINTEND(concurrency-mt-unsafe)
