#include "cli/args/command.hpp"

namespace offstage::cli {

std::vector<Command> all_commands() {
  std::vector<Command> commands{
      render_command(), thumbnail_command(), sheet_command(), diff_command(),   test_command(),   report_command(),
      check_command(),  inspect_command(),   serve_command(), schema_command(), doctor_command(),
  };
  for (Command& command : commands) {
    command.flags.push_back({"--json", "", "Print one JSON object on standard output, on failure too"});
    command.flags.push_back({.name = "--help", .help = "Show this help", .short_name = "-h"});
  }
  return commands;
}

}  // namespace offstage::cli
