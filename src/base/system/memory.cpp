#include "base/system/memory.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <new>

#include "base/io/files.hpp"

namespace offstage {
namespace {

constexpr std::size_t mebibyte = std::size_t{1} << 20U;

struct Usage {
  std::size_t address_space = 0;
  std::size_t data = 0;
};

std::size_t soft_limit(int resource) {
  rlimit limit{};
  return getrlimit(resource, &limit) == 0 ? limit.rlim_cur : RLIM_INFINITY;
}

const Usage& max_usage() {
  static const Usage max{soft_limit(RLIMIT_AS), soft_limit(RLIMIT_DATA)};
  return max;
}

/// Zeros without /proc.
Usage usage() {
  const Descriptor file(open("/proc/self/statm", O_RDONLY | O_CLOEXEC));
  std::array<char, 128> text{};
  if (!file.is_open() || read(file.number(), text.data(), text.size() - 1) <= 0) return {};
  std::array<std::size_t, 6> pages{};
  char* rest = text.data();
  for (std::size_t& count : pages) count = std::strtoull(rest, &rest, 10);
  const auto page = static_cast<std::size_t>(getpagesize());
  return {pages.front() * page, pages.back() * page};
}

}  // namespace

std::optional<std::size_t> memory_limit() {
  const std::size_t limit = std::min(max_usage().address_space, max_usage().data);
  return limit == RLIM_INFINITY ? std::nullopt : std::optional(limit);
}

void require_spare_memory() {
  if (!memory_limit()) return;
  constexpr std::size_t spare = 24 * mebibyte;
  const Usage used = usage();
  if (used.address_space + spare > max_usage().address_space || used.data + spare > max_usage().data) {
    throw std::bad_alloc();
  }
}

std::string memory_limit_hint() {
  const std::optional<std::size_t> limit = memory_limit();
  return limit ? fmt::format("; ulimit allows {} MiB of memory", *limit / mebibyte) : "";
}

void prefer_huge_pages(void* start, std::size_t size) {
  constexpr std::size_t huge_page = 2 * mebibyte;
  if (std::align(huge_page, huge_page, start, size) != nullptr) madvise(start, size - size % huge_page, MADV_HUGEPAGE);
}

}  // namespace offstage
