#include "cli/args/help.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

namespace offstage::cli {
namespace {

using HelpRow = std::pair<std::string, std::string_view>;

/// Two columns, the second wrapped at spaces.
std::string columns(const std::vector<HelpRow>& rows) {
  constexpr std::size_t page_width = 100;
  std::size_t indent = 0;
  for (const HelpRow& row : rows) indent = std::max(indent, row.first.size() + 4);

  std::string text;
  for (auto [label, rest] : rows) {
    label.insert(0, "  ");
    while (!rest.empty()) {
      const std::size_t room = page_width - indent;
      const std::string_view line = rest.size() <= room ? rest : rest.substr(0, rest.rfind(' ', room));
      text += fmt::format("{:{}}{}\n", std::exchange(label, ""), indent, line);
      rest.remove_prefix(std::min(rest.size(), line.size() + 1));
    }
  }
  return text;
}

std::string example_text(const Example& example) {
  return fmt::format("  # {}\n  {}\n", example.purpose, example.line);
}

}  // namespace

std::string flag_label(const Flag& flag) {
  std::string label =
      flag.short_name.empty() ? std::string(flag.name) : fmt::format("{}, {}", flag.short_name, flag.name);
  return flag.value.empty() ? label : fmt::format("{} {}", label, flag.value);
}

std::string synopsis(const Command& command) {
  std::string text = fmt::format("offstage {}", command.name);
  if (!command.operands.name.empty()) {
    text += fmt::format(" {}{}", command.operands.name, command.operands.repeated ? "..." : "");
  }
  for (const Flag& flag : command.flags) {
    if (!is_required(flag.times)) continue;
    text += fmt::format(" {} {}", flag.short_name.empty() ? flag.name : flag.short_name, flag.value);
  }
  return text + " [FLAG...]";
}

std::string program_help(std::span<const Command> commands) {
  std::vector<HelpRow> rows;
  std::string examples;
  for (const Command& command : commands) {
    rows.emplace_back(command.name, command.summary);
    examples += example_text(command.examples.front());
  }
  return fmt::format(
      "offstage draws JSON scenes into pictures, with no display and no GPU.\n\n"
      "Usage: offstage COMMAND [ARGUMENT...]\n"
      "       offstage COMMAND --help\n"
      "       offstage --version\n\n"
      "Commands:\n{}\n"
      "Examples:\n{}\n"
      "Exit status: 0 done, 1 pictures differ or a test failed, 2 bad input or usage,\n"
      "3 the machine (no GL, no memory, cannot write).\n",
      columns(rows), examples);
}

std::string command_help(const Command& command) {
  std::vector<HelpRow> rows;
  rows.reserve(command.flags.size());
  for (const Flag& flag : command.flags) rows.emplace_back(flag_label(flag), flag.help);
  std::string examples;
  for (const Example& example : command.examples) examples += example_text(example);
  return fmt::format("{}.\n\nUsage: {}\n\nFlags:\n{}\nExamples:\n{}", command.summary, synopsis(command), columns(rows),
                     examples);
}

}  // namespace offstage::cli
