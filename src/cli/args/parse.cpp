// CLI11 is slow to compile, so this file alone includes it.
#include "cli/args/parse.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "base/strings/spelling.hpp"

namespace offstage::cli {
namespace {

Error bad_usage(const Command& command, std::string_view cause) {
  return bad_input("{}; see \"offstage {} --help\"", cause, command.name);
}

void declare(CLI::App& app, const Flag& flag) {
  std::string names(flag.name);
  if (!flag.short_name.empty()) names += fmt::format(",{}", flag.short_name);
  if (flag.value.empty()) {
    app.add_flag(names)->disable_flag_override(flag.choices.empty());
  } else {
    app.add_option(names)->type_name(std::string(flag.value))->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  }
}

Error unknown_flag(const Command& command, std::string_view word) {
  const std::string_view name = word.substr(0, word.find('='));
  std::vector<std::string_view> known;
  known.reserve(command.flags.size());
  for (const Flag& flag : command.flags) known.push_back(flag.name);
  const std::string problem = fmt::format("{} has no flag {}", command.name, in_quotes(name));
  const std::string hint = spelling_hint(name, known);
  return hint.empty() ? bad_usage(command, problem) : bad_input("{}{}", problem, hint);
}

/// `rest` is what no flag took.
std::vector<std::string> operands_among(const Command& command, const std::vector<std::string>& rest) {
  std::vector<std::string> operands;
  bool flags_ended = false;
  for (const std::string& word : rest) {
    if (flags_ended || word.size() < 2 || word.front() != '-') {
      operands.push_back(word);
    } else if (word == "--") {
      flags_ended = true;
    } else {
      throw unknown_flag(command, word);
    }
  }

  const Operands& wanted = command.operands;
  if (!wanted.name.empty() && operands.empty())
    throw bad_usage(command, fmt::format("{} {} missing", wanted.name, wanted.max > 1 ? "are" : "is"));
  const std::size_t max = wanted.name.empty() ? 0 : wanted.max;
  if (!wanted.repeated && operands.size() > max) {
    throw bad_usage(command, fmt::format("{} is one argument too many", in_quotes(operands[max])));
  }
  if (std::find(operands.begin(), operands.end(), "") != operands.end()) {
    throw bad_usage(command, fmt::format("{} is empty", wanted.max > 1 ? "an argument" : wanted.name));
  }
  return operands;
}

void check_values(const Command& command, const Flag& flag, const std::vector<std::string>& values) {
  if (values.empty() && is_required(flag.times)) {
    const std::string_view name = flag.short_name.empty() ? flag.name : flag.short_name;
    throw bad_usage(command, fmt::format("{} {} is missing", name, flag.value));
  }
  if (values.size() > 1 && !may_repeat(flag.times) && !flag.value.empty()) {
    throw bad_input("{} is given {} times, and takes one value", flag.name, values.size());
  }
  for (const std::string& value : values) {
    if (flag.value.empty() && value == "true") continue;  // What CLI11 gives a bare switch.
    if (!flag.choices.empty() && std::find(flag.choices.begin(), flag.choices.end(), value) == flag.choices.end()) {
      throw bad_value(flag.name, value, "expected " + alternatives(flag.choices));
    }
  }
}

/// CLI11 would take the next flag for the value of one that lacks it, and `--junit --json` would write a file.
void refuse_flag_as_value(const Command& command, std::span<const std::string> words) {
  const auto flag_named = [&](std::string_view word) {
    return std::ranges::find_if(command.flags, [&](const Flag& flag) {
      return word == flag.name || (!word.empty() && word == flag.short_name);
    });
  };
  for (std::size_t index = 0; index + 1 < words.size() && words[index] != "--"; ++index) {
    const auto flag = flag_named(words[index]);
    if (flag == command.flags.end() || flag->value.empty()) continue;
    const std::string& next = words[++index];
    if (!next.starts_with("--") && flag_named(next) == command.flags.end()) continue;
    throw bad_input("{0} lacks its {1}, as {2} is a flag; if that is its value, write {0}={3}", flag->name, flag->value,
                    in_quotes(next), next);
  }
}

}  // namespace

Arguments parse(const Command& command, std::span<const std::string> words) {
  refuse_flag_as_value(command, words);
  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  for (const Flag& flag : command.flags) declare(app, flag);
  try {
    app.parse(std::vector<std::string>(words.rbegin(), words.rend()));
  } catch (const CLI::ParseError& error) {
    throw bad_usage(command, error.what());
  }
  if (app.count("--help") > 0) return {{}, {{"--help", {""}}}};

  std::vector<std::string> operands = operands_among(command, app.remaining());
  Arguments::Values values;
  for (const Flag& flag : command.flags) {
    const std::vector<std::string>& given = app.get_option(std::string(flag.name))->results();
    check_values(command, flag, given);
    if (!given.empty()) values[flag.name] = given;
  }
  return {std::move(operands), std::move(values)};
}

}  // namespace offstage::cli
