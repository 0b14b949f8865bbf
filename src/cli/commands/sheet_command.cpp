#include "base/limits.hpp"
#include "cli/args/shared_flags.hpp"
#include "cli/commands/batch_run.hpp"
#include "jobs/sheet/sheet.hpp"

namespace offstage::cli {
namespace {

void run_sheet(const Arguments& arguments, Session& session) {
  const std::optional<std::int64_t> columns = arguments.integer("--columns", 1, limits::side);
  jobs::SheetRequest request{.batch = read_batch(arguments),
                             .spreads_frames = !read_frames(arguments),
                             .box = read_size(arguments),
                             .columns = columns ? std::optional(static_cast<int>(*columns)) : std::nullopt};
  request.batch.view = read_view(arguments);
  run_and_reply(request.batch.output.format(), arguments, session, [&](const jobs::Progress& progress) {
    return jobs::make_sheets(request, session.loader(arguments), session.workers(arguments), progress);
  });
}

}  // namespace

Command sheet_command() {
  Flag output = output_flag();
  output.help =
      "The file to write: .png, .jpg, .jpeg, .webp, .avif, .bmp or .tga. {page} numbers the pages; without it, those "
      "after "
      "the first end in -2, -3 and so on. {name}, {dir} or any other placeholder of render makes a sheet for each "
      "value. - is standard output, and needs --format";
  Flag format = format_flag();
  format.help = "What -o - writes: png, jpg, jpeg, webp, avif, bmp, tga, or rgba for raw pixels";
  format.choices = {"png", "jpg", "jpeg", "webp", "avif", "bmp", "tga", "rgba"};
  Flag frames = frames_flag();
  frames.help = "Frames from A up to but not including B. Default: up to 12 through a scene, or 4 of each of several";
  const Flag size{"--size", "N|WxH", "The box that each picture fits, in pixels. Default: 256, or 176 for over 20"};
  const Flag columns{"--columns", "N", "Pictures in a row. Default: by their number"};
  return {.name = "sheet",
          .summary = "Make a labelled contact sheet of pictures, atlas frames, particles or a scene's frames",
          .operands = {"INPUT", true},
          .flags = flags_of({{output, format, size, columns},
                             moment_flags(),
                             {frames},
                             subtree_flags(),
                             {texture_flag()},
                             batch_flags()}),
          .examples = {{"A scene from start to end", "offstage sheet scenes/water.json -o water.png"},
                       {"A folder of pictures", "offstage sheet scenes/golden --size 96 -o 'pages/{page}.jpg'"}},
          .report_lists = {"written", "skipped", "failed", "passed_over"},
          .run = run_sheet};
}

}  // namespace offstage::cli
