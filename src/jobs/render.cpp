#include "jobs/render.hpp"

#include <mutex>
#include <utility>

#include "base/files.hpp"
#include "jobs/failure.hpp"
#include "jobs/movie_maker.hpp"
#include "jobs/output_check.hpp"
#include "jobs/painter.hpp"
#include "jobs/plan.hpp"

namespace offstage::jobs {
namespace {

void warn_of_slow_gif(const Input& input, const image::FrameSlot& slot, RenderReport& report) {
  constexpr double shortest = image::shortest_gif_delay / 100.0;
  if (slot.count == 1 || slot.seconds >= shortest) return;
  report.warnings.push_back(
      {input.place(),
       fmt::format("GIF players show at most {0:g} frames a second, so these {1:g} will play slower, at {0:g}; "
                   "to keep the speed, lower \"fps\", give --frames a step, or write .apng",
                   1 / shortest, 1 / slot.seconds)});
}

Plan make_plan(const RenderRequest& request, Loader& loader, RenderReport& report) {
  Plan plan(request.output);
  for (const std::filesystem::path& path : request.inputs) {
    try {
      Input input = loader.load(path);
      report.warnings.insert(report.warnings.end(), input.scene.warnings.begin(), input.scene.warnings.end());
      scene::check_view(input.scene, request.view);
      const FrameRange frames = chosen_frames(request.frames, input.scene.fps, input.scene.frame_count());
      const image::Format format = request.output.format();
      const image::FrameSlot slot = plan.slot_of(input, frames, 0);
      image::check_encodable(format, scene::output_size(input.scene, request.view), slot);
      if (format == image::Format::gif) warn_of_slow_gif(input, slot, report);
      plan.add(std::move(input), frames);
    } catch (...) {
      report.failed.push_back({.input = path, .error = current_error().at({.file = path.string()})});
    }
  }
  return plan;
}

/// Bad input that shows only in drawing is tied to its scene and frame.
Error placed(const Error& error, const Task& task) {
  if (error.fault() != Fault::input) return error;
  std::vector<Diagnostic> diagnostics = error.at(task.input->place()).diagnostics();
  for (Diagnostic& diagnostic : diagnostics) {
    if (task.frame > 0) diagnostic.message = fmt::format("in frame {}: {}", task.frame, diagnostic.message);
  }
  return {Fault::input, std::move(diagnostics)};
}

/// Tells `written` of each picture that is in its file.
std::optional<TaskFailure> draw_plan(const Plan& plan, const RenderRequest& request, Workers& workers,
                                     const MovieMaker::Written& written) {
  image::EncodeOptions encoding = request.encoding;
  encoding.format = request.output.format();
  const auto paint = [&](Painter& painter, const Task& task) -> const image::Bitmap& {
    return painter.paint(task.input->scene, task.frame, request.view);
  };
  if (image::is_animated(encoding.format)) {
    MovieMaker movies(plan, encoding, workers.most(), written);
    return workers.run(plan.size(), [&](Painter& painter, std::int64_t index) {
      movies.add(index, painter.encoder(), [&]() -> const image::Bitmap& { return paint(painter, plan[index]); });
    });
  }
  return workers.run(plan.size(), [&](Painter& painter, std::int64_t index) {
    const Task task = plan[index];
    write_file(task.output, painter.encoder().encode(paint(painter, task), encoding));
    written(index);
  });
}

}  // namespace

RenderReport render_files(const RenderRequest& request, Loader& loader, Workers& workers, const Progress& progress) {
  workers.warm_up();
  RenderReport report;
  const Plan plan = make_plan(request, loader, report);
  if (!report.failed.empty()) return report;
  check_outputs(plan);

  std::mutex tally;
  std::vector<bool> is_written(static_cast<std::size_t>(plan.size()));
  std::int64_t done = 0;
  const std::optional<TaskFailure> failure = draw_plan(plan, request, workers, [&](std::int64_t index) {
    const std::lock_guard lock(tally);
    is_written[static_cast<std::size_t>(index)] = true;
    if (progress) progress(++done, plan.size());
  });

  for (std::int64_t index = 0; index < plan.size(); ++index) {
    if (!is_written[static_cast<std::size_t>(index)]) continue;
    if (const Task task = plan[index]; task.slot.is_last()) report.written.push_back(task.output.string());
  }
  if (failure) {
    const Task task = plan[failure->index];
    report.failed.push_back({task.input->path, task.frame, task.output, placed(failure->error, task)});
  }
  return report;
}

}  // namespace offstage::jobs
