#pragma once

#include <thread>

namespace offstage {

/// Moves a new thread off the caller's core, and leaves it free to move again. Linux may otherwise queue it behind its
/// maker for some milliseconds while another core is idle, which is much of a short run.
void move_to_another_core(std::thread::native_handle_type thread);

}  // namespace offstage
