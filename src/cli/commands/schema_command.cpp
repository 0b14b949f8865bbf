#include "cli/args/command.hpp"
#include "cli/session.hpp"
#include "scene/load/describe.hpp"
#include "spec/json.hpp"

namespace offstage::cli {
namespace {

void run_schema(const Arguments& arguments, Session& session) {
  Reply& reply = session.reply();
  if (arguments.text("--format") == "markdown") {
    reply.text = scene::reference_page(jobs::full_catalogue());
    reply.report.set("markdown", reply.text);
  } else {
    // The schema is itself the one JSON object, and takes no other keys.
    reply.text = spec::write_json(scene::json_schema(jobs::full_catalogue()), spec::Layout::indented) + '\n';
    reply.as_json = false;
  }
}

}  // namespace

Command schema_command() {
  return {.name = "schema",
          .summary = "Print the JSON Schema of scenes",
          .flags = {{.name = "--format",
                     .value = "FORMAT",
                     .help = "json (default), or markdown for a reference page",
                     .choices = {"json", "markdown"}}},
          .examples = {{"The schema, for an editor's completion and checks", "offstage schema"},
                       {"Every key, to read", "offstage schema --format markdown"}},
          .run = run_schema};
}

}  // namespace offstage::cli
