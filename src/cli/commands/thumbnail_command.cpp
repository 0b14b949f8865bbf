#include "cli/args/shared_flags.hpp"
#include "cli/commands/batch_run.hpp"

namespace offstage::cli {
namespace {

void run_thumbnail(const Arguments& arguments, Session& session) {
  jobs::RenderRequest request = read_batch(arguments);
  request.view = read_view(arguments);
  request.thumbnail = {read_size(arguments).value_or(PixelSize{}),
                       arguments.text("--fit") == "cover" ? image::Fit::cover : image::Fit::contain};
  run_batch(request, arguments, session);
}

}  // namespace

Command thumbnail_command() {
  const Flag size{"--size", "N|WxH", "The box to fit, in pixels", Times::required};
  const Flag fit{
      .name = "--fit",
      .value = "FIT",
      .help = "contain (default: all of it, never enlarged) or cover (exactly the box, cut about the centre)",
      .choices = {"contain", "cover"}};
  return {
      .name = "thumbnail",
      .summary = "Make small pictures of pictures, scenes, atlas frames, particles and folders of them",
      .operands = {"INPUT", true},
      .flags = flags_of(
          {{size, output_flag(), format_flag(), fit}, moment_flags(), {frames_flag()}, subtree_flags(), batch_flags()}),
      .examples = {{"A folder of pictures, skipping those that are up to date",
                    "offstage thumbnail scenes/golden --size 64 --incremental -o 'thumbs/{dir}/{name}.jpg'"},
                   {"A square from a scene, after one second",
                    "offstage thumbnail scenes/water.json --size 128 --fit cover --time 1 -o water.png"}},
      .report_lists = {"written", "skipped", "failed", "passed_over"},
      .run = run_thumbnail};
}

}  // namespace offstage::cli
