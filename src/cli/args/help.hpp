#pragma once

#include <span>
#include <string>

#include "cli/args/command.hpp"

namespace offstage::cli {

/// `-o, --output OUT`
std::string flag_label(const Flag& flag);
/// `offstage render INPUT... -o OUT [FLAG...]`
std::string synopsis(const Command& command);

std::string program_help(std::span<const Command> commands);
std::string command_help(const Command& command);

}  // namespace offstage::cli
