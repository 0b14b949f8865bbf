#pragma once

namespace offstage::cli {

// These set up malloc so that less time goes in page faults. They do nothing if the user has tuned it. No other thread
// may be running.

/// What one picture frees is kept for the next.
void configure_heap_for_batch();
/// One heap for all threads, in huge pages where the kernel has them, and never given back.
void configure_heap_for_short_run();

}  // namespace offstage::cli
