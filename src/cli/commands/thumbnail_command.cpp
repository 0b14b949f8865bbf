#include "base/io/paths.hpp"
#include "cli/args/shared_flags.hpp"
#include "cli/commands/batch_run.hpp"
#include "cli/output/report_path.hpp"
#include "jobs/index/index_page.hpp"

namespace offstage::cli {
namespace {

std::vector<image::ThumbnailBox> read_boxes(const Arguments& arguments) {
  const image::Fit fit = arguments.text("--fit") == "cover" ? image::Fit::cover : image::Fit::contain;
  const std::string side = arguments.text("--gravity").value_or("center");
  const auto gravity_along = [&](std::string_view start, std::string_view end) {
    if (side == start) return 0.0;
    return side == end ? 1 : 0.5;
  };
  std::vector<image::ThumbnailBox> boxes;
  for (const PixelSize size : read_open_sizes(arguments))
    boxes.push_back({size, fit, {gravity_along("left", "right"), gravity_along("top", "bottom")}});
  return boxes;
}

std::optional<std::filesystem::path> read_index(const Arguments& arguments, const jobs::OutputPattern& output) {
  const std::optional<std::string> name = arguments.text("--index");
  if (!name) return std::nullopt;
  if (ending_of(*name) != ".html") throw bad_value("--index", *name, "the name must end in .html");
  if (output.is_stream()) throw bad_input("--index shows files, and -o - writes none");
  check_report_path("--index", *name, arguments);
  return *name;
}

void run_thumbnail(const Arguments& arguments, Session& session) {
  jobs::RenderRequest request = read_batch(arguments);
  request.view = read_view(arguments);
  request.thumbnails = read_boxes(arguments);
  if (request.thumbnails.size() > 1 && !request.output.is_stream() && !request.output.has_size()) {
    throw bad_input("--size is given {} times, so put {{width}} or {{height}} in the output's name",
                    request.thumbnails.size());
  }
  if (arguments.has("--gravity") && request.thumbnails.front().fit != image::Fit::cover) {
    session.reply().warnings.push_back({.message = "--gravity has no effect: only --fit cover cuts a picture"});
  }
  const std::optional<std::filesystem::path> index = read_index(arguments, request.output);
  run_batch(request, arguments, session, [&](jobs::RenderReport& report) {
    // A run that stopped part of the way would leave out pictures that an earlier index has.
    if (!index || (!report.errors.empty() && (!request.keeps_going || report.pictures.empty()))) return;
    try {
      jobs::write_index(*index, report.pictures);
    } catch (const Error& error) {
      report.errors.push_back(error);
    }
  });
}

}  // namespace

Command thumbnail_command() {
  const Flag size{"--size", "N|WxH",
                  "The box to fit, in pixels. Wx or xH gives one side. Repeats, with {width} or {height} in OUT",
                  Times::at_least_once};
  const Flag fit{
      .name = "--fit",
      .value = "FIT",
      .help = "contain (default: all of it, and only an SVG is enlarged) or cover (exactly the box, cut to its shape)",
      .choices = {"contain", "cover"}};
  const Flag gravity{.name = "--gravity",
                     .value = "SIDE",
                     .help = "What --fit cover keeps: center (default), top, bottom, left or right",
                     .choices = {"center", "top", "bottom", "left", "right"}};
  const Flag index{"--index", "FILE", "A page (.html) that shows all the thumbnails, by folder"};
  return {.name = "thumbnail",
          .summary = "Make small pictures of pictures, scenes, atlas frames, particles and folders of them",
          .operands = {"INPUT", true},
          .flags = flags_of({{size, output_flag(), format_flag(), fit, gravity, index},
                             moment_flags(),
                             {frames_flag()},
                             subtree_flags(),
                             batch_flags()}),
          .examples = {{"A folder of pictures, skipping those that are up to date",
                        "offstage thumbnail scenes/golden --size 64 --incremental -o 'thumbs/{dir}/{name}.jpg'"},
                       {"Two widths of each, and a page that shows them",
                        "offstage thumbnail scenes/golden --size 32x --size 64x -o 'small/{name}-{width}.png' --index "
                        "small/index.html"},
                       {"A square from a scene, after one second",
                        "offstage thumbnail scenes/water.json --size 128 --fit cover --time 1 -o water.png"}},
          .report_lists = {"written", "skipped", "pictures", "failed", "passed_over"},
          .run = run_thumbnail};
}

}  // namespace offstage::cli
