#include "cli/command.hpp"
#include "cli/progress_bar.hpp"
#include "cli/session.hpp"
#include "cli/shared_flags.hpp"
#include "jobs/failure.hpp"
#include "jobs/render.hpp"

namespace offstage::cli {
namespace {

jobs::RenderRequest read_request(const Arguments& arguments) {
  jobs::OutputPattern output(arguments.all("--output").front());
  const bool sequence = output.has_frame() || image::is_animated(output.format());
  const jobs::FrameChoice usual = sequence ? jobs::FrameChoice(jobs::AllFrames{}) : jobs::FrameRange::only(0);
  return {.inputs = {arguments.operands().begin(), arguments.operands().end()},
          .output = std::move(output),
          .frames = read_frames(arguments).value_or(usual),
          .view = read_view(arguments),
          .encoding = read_encoding(arguments)};
}

void warn_of_idle_flags(const Arguments& arguments, image::Format format, Reply& reply) {
  if (arguments.has("--quality") && format != image::Format::jpeg && format != image::Format::webp) {
    reply.warnings.push_back({.message = "--quality has no effect: the output is not a JPEG or a WebP"});
  }
  if (arguments.has("--compression") && format != image::Format::png && format != image::Format::apng) {
    reply.warnings.push_back({.message = "--compression has no effect: the output is not a PNG"});
  }
}

Workload workload_of(const jobs::RenderRequest& request) {
  const auto* const range = std::get_if<jobs::FrameRange>(&request.frames);
  const bool sequence = range != nullptr ? range->count() > 1 : std::holds_alternative<jobs::AllFrames>(request.frames);
  return sequence || request.inputs.size() > 1 ? Workload::batch : Workload::one_picture;
}

void reply_with(const jobs::RenderReport& report, Reply& reply) {
  spec::Value written = spec::Value::array();
  if (reply.as_json) {
    for (const std::string& path : report.written) written.push(path);
  }
  spec::Value failed = spec::Value::array();
  std::vector<Error> errors;
  for (const jobs::RenderFailure& failure : report.failed) {
    spec::Value entry = spec::Value::object({{"input", failure.input.string()}});
    if (failure.frame) entry.set("frame", *failure.frame);
    if (failure.output) entry.set("output", failure.output->string());
    failed.push(std::move(entry));
    errors.push_back(failure.error);
  }
  reply.report.set("written", std::move(written));
  reply.report.set("failed", std::move(failed));
  reply.warnings.insert(reply.warnings.end(), report.warnings.begin(), report.warnings.end());
  if (!errors.empty()) throw jobs::joined(errors);
}

void run_render(const Arguments& arguments, Session& session) {
  const jobs::RenderRequest request = read_request(arguments);
  warn_of_idle_flags(arguments, request.output.format(), session.reply());
  jobs::Workers& workers = session.workers(arguments, workload_of(request));

  ProgressBar bar;
  const auto show = [&](std::int64_t done, std::int64_t total) { bar.update(done, total); };
  reply_with(jobs::render_files(request, session.loader(), workers, show), session.reply());
}

}  // namespace

Command render_command() {
  const Flag output{.name = "--output",
                    .value = "OUT",
                    .help =
                        "The file to write. Its ending picks the format: .png, .jpg, .jpeg, .webp, .bmp, .tga, or "
                        "animated .apng or .gif. "
                        "It may hold {name}, {frame} and {frame:04}. Folders are made",
                    .times = Times::required,
                    .short_name = "-o"};
  return {.name = "render",
          .summary = "Draw scenes into picture files",
          .operands = {"INPUT", true},
          .flags = flags_of(
              {{output}, moment_flags(), {frames_flag()}, view_flags(), encoding_flags(), {jobs_flag()}, gl_flags()}),
          .examples = {{"One picture", "offstage render scenes/hello.json -o hello.png"},
                       {"Half a second of frames",
                        "offstage render scenes/water.json --frames 0:15 -o 'frames/{frame:04}.png'"},
                       {"Two scenes, at twice their size",
                        "offstage render scenes/hello.json scenes/lines.json --scale 2 -o 'out/{name}.jpg'"},
                       {"One node, on transparency", "offstage render scenes/hello.json --node sun -o sun.png"}},
          .report_lists = {"written", "skipped", "failed"},
          .run = run_render};
}

}  // namespace offstage::cli
