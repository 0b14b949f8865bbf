#include "cli/args/shared_flags.hpp"
#include "cli/commands/batch_run.hpp"
#include "cli/commands/watch.hpp"

namespace offstage::cli {
namespace {

void run_render(const Arguments& arguments, Session& session) {
  jobs::RenderRequest request = read_batch(arguments);
  request.view = read_view(arguments);
  arguments.has("--watch") ? watch(request, arguments, session) : run_batch(request, arguments, session);
}

}  // namespace

Command render_command() {
  const Flag watch_flag{"--watch", "", "Draw again whenever an input or one of its files changes, until Ctrl-C"};
  return {
      .name = "render",
      .summary = "Draw scenes, atlases, particle plists and folders of them, into picture files",
      .operands = {"INPUT", true},
      .flags = flags_of(
          {{output_flag(), format_flag(), watch_flag}, moment_flags(), {frames_flag()}, view_flags(), batch_flags()}),
      .examples = {{"One picture", "offstage render scenes/hello.json -o hello.png"},
                   {"Half a second of frames",
                    "offstage render scenes/water.json --frames 0:15 -o 'frames/{frame:04}.png'"},
                   {"Two scenes, at twice their size",
                    "offstage render scenes/hello.json scenes/lines.json --scale 2 -o 'out/{name}.jpg'"},

                   {"One node, on transparency", "offstage render scenes/hello.json --node sun -o sun.png"}},
      .report_lists = {"written", "skipped", "pictures", "failed", "passed_over"},
      .run = run_render};
}

}  // namespace offstage::cli
