#pragma once

#include <span>
#include <string>

#include "cli/args/command.hpp"

/// The files that are installed with the program, each made from the commands' descriptions.
namespace offstage::manual {

using Commands = std::span<const cli::Command>;

/// In roff, for section 1.
std::string man_page(Commands commands);

std::string bash_completion(Commands commands);
std::string zsh_completion(Commands commands);
std::string fish_completion(Commands commands);

}  // namespace offstage::manual
