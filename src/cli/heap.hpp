#pragma once

namespace offstage::cli {

/// Sets up malloc for a short run, whose time would otherwise go in page faults: one heap for all threads, in huge
/// pages where the kernel has them, and never given back. It does nothing if the user has tuned malloc. No other thread
/// may be running.
void configure_heap_for_short_run();

}  // namespace offstage::cli
