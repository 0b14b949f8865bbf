#pragma once

#include <span>

namespace offstage::cli {

/// Sets up malloc for a short run, whose time would otherwise go in page faults: one heap for all threads, in huge
/// pages where the kernel has them, and never given back. It does nothing if the user has tuned malloc. No other thread
/// may be running. Returns the part of the heap that is not yet used.
std::span<char> configure_heap_for_short_run();

/// Has the kernel clear as much of that heap as GL's start will take, on a core that would idle while Mesa is loaded.
void fault_in_ahead(std::span<char> heap);

}  // namespace offstage::cli
