#include "cli/program.hpp"

#include <algorithm>
#include <cstdio>
#include <optional>

#include "base/io/standard_streams.hpp"
#include "base/strings/printable.hpp"
#include "base/strings/spelling.hpp"
#include "cli/args/command.hpp"
#include "cli/args/help.hpp"
#include "cli/args/parse.hpp"
#include "cli/scarcity.hpp"
#include "jobs/failure.hpp"
#include "offstage/version.hpp"
#include "spec/json.hpp"

namespace offstage::cli {
namespace {

const Command& command_named(const std::vector<Command>& commands, std::string_view name) {
  std::vector<std::string_view> known;
  for (const Command& command : commands) {
    if (command.name == name) return command;
    known.push_back(command.name);
  }
  const std::string hint = name.starts_with('-') ? "" : spelling_hint(name, known);
  throw bad_input("unknown command {}{}", in_quotes(name),
                  hint.empty() ? "; the first argument must be " + alternatives(known) : hint);
}

/// Known before parsing, so that a line that does not parse gets its JSON too.
bool asks_for_json(std::span<const std::string> words) {
  const auto end = std::find(words.begin(), words.end(), "--");
  return std::find(words.begin(), end, "--json") != end;
}

void show_help(Reply& reply, std::string text) {
  reply.report = spec::Value::object({{"help", text}});
  reply.text = std::move(text);
}

void dispatch(std::span<const std::string> words, Session& session) {
  Reply& reply = session.reply();
  reply.as_json = asks_for_json(words);
  prepare_for_scarce_memory();
  if (words.empty()) throw bad_input("no command; see \"offstage --help\"");

  const std::string& first = words.front();
  const std::vector<Command> commands = all_commands();
  if (first == "--version") {
    reply.text = fmt::format("offstage {}\n", version);
    reply.report.set("version", version);
  } else if (first == "--help" || first == "-h" || first == "help") {
    const bool has_topic = words.size() > 1 && !words[1].starts_with('-');
    show_help(reply, has_topic ? command_help(command_named(commands, words[1])) : program_help(commands));
  } else {
    const Command& command = command_named(commands, first);
    for (const std::string_view list : command.report_lists) reply.report.set(list, spec::Value::array());
    const Arguments arguments = parse(command, words.subspan(1));
    if (arguments.has("--help")) return show_help(reply, command_help(command));
    command.run(arguments, session);
  }
}

/// A message may have several lines, as a compiler's has. A file's name may not.
std::string printable_lines(const Diagnostic& diagnostic) {
  std::string text = printable(Diagnostic{.place = diagnostic.place}.text());
  std::string_view rest = diagnostic.message;
  for (std::size_t end = rest.find('\n'); end != std::string_view::npos; end = rest.find('\n')) {
    text += printable(rest.substr(0, end)) + '\n';
    rest.remove_prefix(end + 1);
  }
  return text + printable(rest);
}

void print_messages(const std::vector<Diagnostic>& diagnostics, std::string_view kind) {
  std::string lines;
  for (const auto& [place, message] : diagnostics) {
    const Diagnostic labelled{place, std::string(kind) + message};
    lines += fmt::format("{}{}\n", place.file.empty() ? "offstage: " : "", printable_lines(labelled));
  }
  std::fwrite(lines.data(), 1, lines.size(), stderr);
}

bool print_output(std::string_view text) {
  try {
    write_standard_output(as_bytes(text));
    return true;
  } catch (const Error& error) {
    if (is_closed_pipe(error)) return false;
    throw;
  }
}

}  // namespace

bool print_reply(Reply& reply, const std::vector<Diagnostic>& errors) {
  std::fputs(reply.notes.c_str(), stderr);
  print_messages(reply.warnings, "warning: ");
  print_messages(errors, "");
  if (!reply.as_json) return print_output(reply.text);
  reply.report.set("errors", spec::diagnostics_json(errors));
  reply.report.set("warnings", spec::diagnostics_json(reply.warnings));
  return print_output(spec::write_json(reply.report, spec::Layout::compact) + '\n');
}

int run_program(std::span<const std::string> words, Session& session) {
  std::optional<Error> failure;
  try {
    dispatch(words, session);
  } catch (...) {
    failure = jobs::current_error();
    if (is_closed_pipe(*failure)) failure.reset();
  }
  try {
    // A watch has replied for each drawing, and leaves nothing.
    if (!session.reply().report.members().empty()) session.report_stats();
    print_reply(session.reply(), failure ? failure->diagnostics() : std::vector<Diagnostic>{});
  } catch (...) {
    failure = jobs::current_error();
    print_messages(failure->diagnostics(), "");
  }
  return failure ? static_cast<int>(failure->fault()) : session.reply().status;
}

}  // namespace offstage::cli
