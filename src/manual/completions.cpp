#include <fmt/format.h>
#include <fmt/ranges.h>

#include "manual/pages.hpp"

namespace offstage::manual {
namespace {

using cli::Command;
using cli::Flag;

bool takes_folder(const Flag& flag) { return flag.value == "DIR"; }
bool takes_file(const Flag& flag) { return flag.value == "FILE" || flag.name == "--output"; }

/// With `prefix` before each of the `special` characters.
std::string escaped(std::string_view text, std::string_view special, std::string_view prefix = "\\") {
  std::string result;
  for (const char letter : text) {
    if (special.find(letter) != std::string_view::npos) result += prefix;
    result += letter;
  }
  return result;
}

/// The first sentence, which is all that a menu has room for.
std::string_view gist(const Flag& flag) { return flag.help.substr(0, flag.help.find(". ")); }

std::string choices_of(const Flag& flag) { return fmt::format("{}", fmt::join(flag.choices, " ")); }

std::string names_of(Commands commands) {
  std::string names;
  for (const Command& command : commands) names += fmt::format("{}{}", names.empty() ? "" : " ", command.name);
  return names;
}

std::string bash_case(const Command& command) {
  std::string flags;
  std::string values;
  for (const Flag& flag : command.flags) {
    flags += fmt::format("{}{}", flags.empty() ? "" : " ", flag.name);
    if (flag.value.empty() && flag.choices.empty()) continue;
    const std::string pattern = flag.value.empty() ? fmt::format("{}=", flag.name)
                                                   : fmt::format("{0} | {0}={1}{2}", flag.name,
                                                                 flag.short_name.empty() ? "" : " | ", flag.short_name);
    const std::string_view paths = takes_folder(flag) ? "dirnames" : (takes_file(flag) ? "default" : "");
    values += fmt::format("        {}) words='{}' paths='{}' ;;\n", pattern, choices_of(flag), paths);
  }
  return fmt::format(
      "    {})\n      case $before in\n{}        *) if [[ $word == -* ]]; then words='{}'; else paths='{}'; fi ;;\n"
      "      esac\n      ;;\n",
      command.name, values, flags, command.operands.name.empty() ? "" : "default");
}

std::string zsh_quoted(std::string_view text) { return fmt::format("'{}'", escaped(text, "'", "'\\'")); }

std::string zsh_action(const Flag& flag) {
  if (!flag.choices.empty()) return fmt::format("({})", choices_of(flag));
  if (takes_folder(flag)) return "_files -/";
  return takes_file(flag) ? "_files" : " ";
}

std::string zsh_case(const Command& command) {
  std::string text = fmt::format("  {})\n    _arguments -S", command.name);
  for (const Flag& flag : command.flags) {
    const bool is_switch = flag.value.empty();
    std::string rest = fmt::format("[{}]", escaped(gist(flag), "[]\\:"));
    if (!is_switch || !flag.choices.empty()) {
      rest += fmt::format("{}:{}:{}", is_switch ? ":" : "", is_switch ? "value" : escaped(flag.value, ":"),
                          zsh_action(flag));
    }
    const auto add = [&](std::string_view name, std::string_view joint) {
      const std::string_view repeats = cli::may_repeat(flag.times) ? "*" : "";
      text += " \\\n      " + zsh_quoted(fmt::format("{}{}{}{}", repeats, name, joint, rest));
    };
    const std::string_view switch_joint = flag.choices.empty() ? "" : "=-";
    add(flag.name, is_switch ? switch_joint : "=");
    if (!flag.short_name.empty()) add(flag.short_name, is_switch ? "" : "+");
  }
  if (!command.operands.name.empty()) text += fmt::format(" \\\n      '*:{}:_files'", command.operands.name);
  return text + "\n    ;;\n";
}

std::string fish_quoted(std::string_view text) { return fmt::format("'{}'", escaped(text, "'\\")); }

std::string fish_value(const Flag& flag) {
  if (!flag.choices.empty()) return fmt::format("{} -a '{}'", flag.value.empty() ? " -f" : " -x", choices_of(flag));
  if (flag.value.empty()) return "";
  if (takes_folder(flag)) return " -x -a '(__fish_complete_directories)'";
  return takes_file(flag) ? " -r -F" : " -x";
}

}  // namespace

std::string bash_completion(Commands commands) {
  std::string cases;
  for (const Command& command : commands) cases += bash_case(command);
  return fmt::format(R"(# shellcheck shell=bash
_offstage() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} before=${{COMP_WORDS[COMP_CWORD - 1]}} words='' paths=''
  # bash splits --flag=value into three words.
  if [[ $word == = ]]; then
    word='' before+='='
  elif [[ $before == = ]]; then
    before=${{COMP_WORDS[COMP_CWORD - 2]}}=
  fi
  case ${{COMP_WORDS[1]}} in
{1}    help) words='{0}' ;;
  esac
  if ((COMP_CWORD == 1)); then words='{0} --help --version' paths=''; fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
  if [[ $paths ]]; then compopt -o "$paths"; fi
}}
complete -F _offstage offstage
)",
                     names_of(commands), cases);
}

std::string zsh_completion(Commands commands) {
  std::string summaries;
  std::string cases;
  for (const Command& command : commands) {
    summaries += fmt::format("  {}\n", zsh_quoted(fmt::format("{}:{}", command.name, command.summary)));
    cases += zsh_case(command);
  }
  return fmt::format(R"(#compdef offstage
local -a subcommands=(
{})
if (( CURRENT == 2 )); then
  if [[ $PREFIX == -* ]]; then compadd -- --help --version; else _describe command subcommands; fi
  return
fi
shift words
(( CURRENT-- ))
case $words[1] in
{}  help) _describe command subcommands ;;
esac
)",
                     summaries, cases);
}

std::string fish_completion(Commands commands) {
  std::string text = R"(function __offstage_command_is
    set -l words (commandline -opc)
    test "$words[2]" = "$argv[1]"
end
complete -c offstage -f
complete -c offstage -n __offstage_command_is -l help -d 'List the commands'
complete -c offstage -n __offstage_command_is -l version -d 'Print the version'
)";
  for (const Command& command : commands) {
    text += fmt::format("complete -c offstage -n __offstage_command_is -a {} -d {}\n", command.name,
                        fish_quoted(command.summary));
    const std::string start = fmt::format("complete -c offstage -n '__offstage_command_is {}'", command.name);
    if (!command.operands.name.empty()) text += start + " -F\n";
    for (const Flag& flag : command.flags) {
      const std::string letter = flag.short_name.empty() ? "" : fmt::format(" -s {}", flag.short_name.substr(1));
      text += fmt::format("{} -l {}{}{} -d {}\n", start, flag.name.substr(2), letter, fish_value(flag),
                          fish_quoted(gist(flag)));
    }
  }
  return text;
}

}  // namespace offstage::manual
