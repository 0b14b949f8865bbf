#pragma once

namespace offstage::cli {

/// Sets Mesa's environment variables, leaving those that the user has set. No other thread may be running.
/// `threads` is how many the software driver may use for each context; with 1 it draws on the caller's.
void configure_mesa(int threads);

/// Has the software driver compile shaders in half the time, into slower code that gives the same pixels. That holds
/// for GLSL whose results are all defined, which a user's need not be. No other thread may be running.
void compile_shaders_quickly();

}  // namespace offstage::cli
