#pragma once

#include <span>
#include <string>
#include <vector>

#include "cli/session.hpp"

namespace offstage::cli {

/// Prints the messages, and the text or the report. False if nobody reads standard output any more.
bool print_reply(Reply& reply, const std::vector<Diagnostic>& errors);

/// Does what a command line's `words` ask, prints the reply, and returns the exit status.
int run_program(std::span<const std::string> words, Session& session);

}  // namespace offstage::cli
