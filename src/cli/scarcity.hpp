#pragma once

namespace offstage::cli {

/// Makes the most of a limit on memory. No other thread may be running.
void prepare_for_scarce_memory();

/// Whether a limit on memory or on processes could keep a thread from starting.
bool threads_are_scarce();

}  // namespace offstage::cli
