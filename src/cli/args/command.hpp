#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace offstage::cli {

class Arguments;
class Session;

enum class Times : std::uint8_t { optional, required, repeated, at_least_once };

constexpr bool is_required(Times times) { return times == Times::required || times == Times::at_least_once; }
constexpr bool may_repeat(Times times) { return times == Times::repeated || times == Times::at_least_once; }

struct Flag {
  std::string_view name;   ///< With its dashes.
  std::string_view value;  ///< What help calls its value. Empty for a switch.
  std::string_view help;
  Times times = Times::optional;
  std::string_view short_name;
  std::vector<std::string_view>
      choices;  ///< Every value that it takes, if they can be listed. A switch takes one after `=`, or none.
};

/// The words of a command line that are not flags. A command with a `name` for them needs at least one.
struct Operands {
  std::string_view name;
  bool repeated = false;
  std::size_t max = 1;  ///< Unless they are repeated.
};

struct Example {
  std::string_view purpose;
  std::string_view line;
};

/// All that parsing and help know of a command.
struct Command {
  std::string_view name;
  std::string_view summary;
  Operands operands;
  std::vector<Flag> flags;
  std::vector<Example> examples;
  /// The lists that its `--json` always has, however early it fails.
  std::vector<std::string_view> report_lists;
  /// It fails by throwing.
  void (*run)(const Arguments& arguments, Session& session) = nullptr;
};

/// Every command, in the order of help.
std::vector<Command> all_commands();

Command check_command();
Command diff_command();
Command doctor_command();
Command inspect_command();
Command render_command();
Command report_command();
Command schema_command();
Command serve_command();
Command sheet_command();
Command test_command();
Command thumbnail_command();

}  // namespace offstage::cli
