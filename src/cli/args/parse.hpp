#pragma once

#include <span>
#include <string>

#include "cli/args/arguments.hpp"
#include "cli/args/command.hpp"

namespace offstage::cli {

/// Reads the words after a command's name. Those that do not fit its description are bad input, unless help is asked.
Arguments parse(const Command& command, std::span<const std::string> words);

}  // namespace offstage::cli
