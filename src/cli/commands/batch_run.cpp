#include "cli/commands/batch_run.hpp"

#include <algorithm>
#include <initializer_list>

#include "base/limits.hpp"
#include "cli/args/shared_flags.hpp"
#include "cli/heap.hpp"
#include "cli/output/progress_bar.hpp"
#include "jobs/failure.hpp"

namespace offstage::cli {
namespace {

void warn_of_idle_flags(const Arguments& arguments, image::Format format, Reply& reply) {
  for (const char* const flag : {"--lossless", "--quality", "--chroma", "--compression"}) {
    const auto cause = arguments.has(flag) ? why_idle(flag, format, arguments.has("--lossless")) : std::nullopt;
    if (cause) reply.warnings.push_back({.message = fmt::format("{} {}", flag, *cause)});
  }
}

spec::Value paths_json(const std::vector<std::string>& paths) {
  return spec::Value::array({paths.begin(), paths.end()});
}

spec::Value pictures_json(const std::vector<jobs::MadePicture>& pictures) {
  spec::Value list = spec::Value::array();
  for (const jobs::MadePicture& picture : pictures) {
    list.push(spec::Value::object({{"path", picture.path},
                                   {"input", picture.input.string()},
                                   {"width", picture.size.width},
                                   {"height", picture.size.height}}));
  }
  return list;
}

spec::Value failures_json(const std::vector<jobs::RenderFailure>& failures) {
  spec::Value list = spec::Value::array();
  for (const jobs::RenderFailure& failure : failures) {
    spec::Value entry = spec::Value::object({{"input", failure.input.string()}});
    if (failure.row) entry.set("row", *failure.row);
    if (failure.sprite) entry.set("sprite", *failure.sprite);
    if (failure.frame) entry.set("frame", *failure.frame);
    if (failure.output) entry.set("output", failure.output->string());
    list.push(std::move(entry));
  }
  return list;
}

bool makes_several(const jobs::RenderRequest& request) {
  const auto* const range = std::get_if<jobs::FrameRange>(&request.frames);
  const bool sequence = range != nullptr ? range->count() > 1 : std::holds_alternative<jobs::AllFrames>(request.frames);
  std::error_code absent;
  const bool several = request.inputs.size() > 1 || std::filesystem::is_directory(request.inputs.front(), absent);
  return sequence || several || request.output.has_sprite() || !request.variables.tables.empty();
}

}  // namespace

jobs::Shard read_shard(const Arguments& arguments) {
  const std::optional<std::string> value = arguments.text("--shard");
  if (!value) return {};
  constexpr std::string_view form = "I/N with I from 1 to N, such as 2/4";
  const std::vector<std::int64_t> numbers = whole_numbers("--shard", *value, '/', limits::results, form);
  if (numbers.size() != 2 || numbers[0] < 1 || numbers[0] > numbers[1]) {
    throw bad_value("--shard", *value, fmt::format("expected {}", form));
  }
  return {numbers[0] - 1, numbers[1]};
}

std::vector<Flag> batch_flags() {
  return flags_of({loading_flags(),
                   encoding_flags(),
                   {skip_flag(),
                    jobs_flag(),
                    stats_flag(),
                    {"--keep-going", "", "Finish the good pictures when some fail, and then exit with 2"},
                    {"--incremental", "", "Skip files that are up to date, by content. The state is in .offstage/"},
                    {"--shard", "I/N", "Make only the I-th, from 1, of N equal parts"}},
                   renderer_flags()});
}

jobs::RenderRequest read_batch(const Arguments& arguments) {
  jobs::OutputPattern output = read_output(arguments);
  const jobs::FrameChoice usual = jobs::default_frames(output);
  return {.inputs = {arguments.operands().begin(), arguments.operands().end()},
          .variables = read_variables(arguments),
          .output = std::move(output),
          .frames = read_frames(arguments).value_or(usual),
          .encoding = read_encoding(arguments),
          .shard = read_shard(arguments),
          .keeps_going = arguments.has("--keep-going"),
          .is_strict = arguments.has("--strict"),
          .is_incremental = arguments.has("--incremental"),
          .lists_pictures = arguments.has("--json") || arguments.has("--index"),
          .skipped = read_skipped(arguments),
          .machine =
              arguments.has("--incremental") ? jobs::MachineDigest(read_renderer(arguments)) : jobs::MachineDigest()};
}

void run_and_reply(image::Format format, const Arguments& arguments, Session& session, const BatchWork& work) {
  Reply& reply = session.reply();
  warn_of_idle_flags(arguments, format, reply);
  if (arguments.has("--strict") && !reply.warnings.empty())
    throw Error(Fault::input, std::exchange(reply.warnings, {}));

  ProgressBar bar;
  const auto show = [&](std::int64_t done, std::int64_t total) { bar.update(done, total); };
  const jobs::RenderReport report = work(show);
  if (reply.as_json) {
    reply.report.set("written", paths_json(report.written));
    reply.report.set("skipped", paths_json(report.skipped));
    if (!report.pictures.empty()) reply.report.set("pictures", pictures_json(report.pictures));
    reply.report.set("failed", failures_json(report.failed));
  }
  reply.list_unused(report.passed_over, report.files_read);
  reply.warnings.insert(reply.warnings.end(), report.warnings.begin(), report.warnings.end());
  if (!report.errors.empty()) throw jobs::joined(report.errors);
}

void run_batch(const jobs::RenderRequest& request, const Arguments& arguments, Session& session,
               const std::function<void(jobs::RenderReport&)>& after) {
  run_and_reply(request.output.format(), arguments, session, [&](const jobs::Progress& progress) {
    makes_several(request) ? configure_heap_for_batch() : configure_heap_for_short_run();
    jobs::Workers& workers = session.workers(arguments);
    jobs::RenderReport report = jobs::render_files(request, session.loader(arguments), workers, progress);
    if (after) after(report);
    return report;
  });
}

}  // namespace offstage::cli
