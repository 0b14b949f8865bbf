#pragma once

#include <span>
#include <string>

#include "cli/session.hpp"

namespace offstage::cli {

/// Does what a command line's `words` ask, prints the reply, and returns the exit status.
int run_program(std::span<const std::string> words, Session& session);

}  // namespace offstage::cli
