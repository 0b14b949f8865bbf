#include "base/limits.hpp"
#include "base/spelling.hpp"
#include "cli/batch_run.hpp"
#include "cli/shared_flags.hpp"

namespace offstage::cli {
namespace {

jobs::ThumbnailBox read_box(const Arguments& arguments) {
  constexpr std::string_view form = "N or WxH in whole pixels, such as 256 or 320x180";
  const std::string value = lower_case(arguments.all("--size").front());
  const std::vector<std::int64_t> sides = whole_numbers("--size", value, 'x', limits::side, form);
  if (sides.size() > 2) throw bad_value("--size", value, fmt::format("expected {}", form));
  if (sides.front() == 0 || sides.back() == 0) throw bad_value("--size", value, "a side must be at least 1");
  return {{static_cast<int>(sides.front()), static_cast<int>(sides.back())},
          arguments.text("--fit") == "cover" ? image::Fit::cover : image::Fit::contain};
}

void run_thumbnail(const Arguments& arguments, Session& session) {
  jobs::RenderRequest request = read_batch(arguments);
  request.thumbnail = read_box(arguments);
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
  return {.name = "thumbnail",
          .summary = "Make small pictures of pictures, scenes and folders of them",
          .operands = {"INPUT", true},
          .flags = flags_of({{size, output_flag(), fit}, moment_flags(), {frames_flag()}, batch_flags()}),
          .examples = {{"A folder of pictures, skipping those that are up to date",
                        "offstage thumbnail scenes/golden --size 64 --incremental -o 'thumbs/{dir}/{name}.jpg'"},
                       {"A square from a scene, after one second",
                        "offstage thumbnail scenes/water.json --size 128 --fit cover --time 1 -o water.png"}},
          .report_lists = {"written", "skipped", "failed"},
          .run = run_thumbnail};
}

}  // namespace offstage::cli
