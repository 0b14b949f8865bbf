#include <fmt/format.h>

#include "cli/args/help.hpp"
#include "manual/pages.hpp"
#include "offstage/version.hpp"

namespace offstage::manual {
namespace {

/// A line that roff shows as it is written, so that it can be pasted into a shell.
std::string roff(std::string_view text) {
  std::string line = text.starts_with('.') ? "\\&" : "";
  for (const char letter : text) {
    switch (letter) {
      case '\\': line += "\\e"; break;
      case '-': line += "\\-"; break;
      case '\'': line += "\\(aq"; break;
      case '`': line += "\\(ga"; break;
      case '~': line += "\\(ti"; break;
      case '^': line += "\\(ha"; break;
      default: line += letter;
    }
  }
  return line;
}

std::string command_section(const cli::Command& command) {
  std::string text =
      fmt::format(".SS {}\n\\fB{}\\fR\n.PP\n{}.\n", command.name, roff(cli::synopsis(command)), roff(command.summary));
  for (const cli::Flag& flag : command.flags) {
    text += fmt::format(".TP\n\\fB{}\\fR\n{}.\n", roff(cli::flag_label(flag)), roff(flag.help));
  }
  for (const auto& [purpose, line] : command.examples) {
    text += fmt::format(".PP\n{}:\n.RS 4\n.EX\n{}\n.EE\n.RE\n", roff(purpose), roff(line));
  }
  return text;
}

constexpr std::string_view opening = R"(.nh
.ad l
.SH NAME
offstage \- draw JSON scenes into pictures, with no display and no GPU
.SH SYNOPSIS
.B offstage
.I COMMAND
.RI [ ARGUMENT ...]
.br
.B offstage
.I COMMAND
.B \-\-help
.br
.B offstage \-\-version
.SH DESCRIPTION
A scene is a JSON file of shapes, pictures, text and passes.
On one machine, a frame of it has the same bytes every time.
Messages go to standard error.
.B offstage schema \-\-format markdown
lists every key that a scene can have.
.SH COMMANDS
)";

constexpr std::string_view closing = R"(.SH EXIT STATUS
.TP
.B 0
Done.
.TP
.B 1
Pictures differ, or a test failed.
.TP
.B 2
Bad input or usage.
.TP
.B 3
The machine: no GL, no memory, or a file cannot be written.
.SH FILES
These are below the prefix of the installation, such as
.IR /usr .
.TP
.I share/offstage/scene.schema.json
The JSON Schema of scenes.
.TP
.I share/doc/offstage
The guides, the scenes of the examples, and the licences.
)";

}  // namespace

std::string man_page(Commands commands) {
  // It has no date, so that every build gives the same page.
  std::string page = fmt::format(".TH OFFSTAGE 1 \"\" \"offstage {}\" \"User Commands\"\n{}", version, opening);
  for (const cli::Command& command : commands) page += command_section(command);
  return page += closing;
}

}  // namespace offstage::manual
