#pragma once

#include <cstddef>
#include <optional>
#include <string>

namespace offstage {

/// The bytes that `ulimit -v` or `ulimit -d` allows, whichever is less. Nothing if neither is set.
std::optional<std::size_t> memory_limit();

/// Throws std::bad_alloc if the process is close to such a limit. Mesa and HarfBuzz leave things out in silence when a
/// small allocation fails, so they are given no work without some room to spare.
void require_spare_memory();

/// The end of a message about something that may have failed for want of memory. Empty with no limit.
std::string memory_limit_hint();

/// For a large block that is about to be filled. Faulting it in a small page at a time can take as long as that does.
void prefer_huge_pages(void* start, std::size_t size);

}  // namespace offstage
