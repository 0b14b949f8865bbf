#pragma once

namespace offstage::cli {

/// Makes the most of a limit on memory. Libraries abort or crash when they get none, and from now on that ends the run
/// as the machine's fault, with a message and, `as_json`, a report. No other thread may be running.
void prepare_for_scarce_memory(bool as_json);

/// Whether a limit on memory or on processes could keep a thread from starting.
bool threads_are_scarce();

}  // namespace offstage::cli
