#pragma once

#include "gl/choice.hpp"

namespace offstage::cli {

/// Sets Mesa's environment variables, leaving those that the user has set. No other thread may be running.
/// `threads` is how many the software driver may use for each context; with 1 it draws on the caller's.
void configure_mesa(const gl::Device& device, int threads);

}  // namespace offstage::cli
