#include "jobs/render.hpp"

#include <mutex>
#include <utility>

#include "base/files.hpp"
#include "jobs/failure.hpp"
#include "jobs/output_check.hpp"
#include "jobs/painter.hpp"
#include "jobs/plan.hpp"

namespace offstage::jobs {
namespace {

Plan make_plan(const RenderRequest& request, Loader& loader, RenderReport& report) {
  Plan plan(request.output);
  for (const std::filesystem::path& path : request.inputs) {
    try {
      Input input = loader.load(path);
      report.warnings.insert(report.warnings.end(), input.scene.warnings.begin(), input.scene.warnings.end());
      scene::check_view(input.scene, request.view);
      const FrameRange frames = chosen_frames(request.frames, input.scene.fps, input.scene.frame_count());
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

}  // namespace

RenderReport render_files(const RenderRequest& request, Loader& loader, Workers& workers, const Progress& progress) {
  workers.warm_up();
  RenderReport report;
  const Plan plan = make_plan(request, loader, report);
  if (!report.failed.empty()) return report;
  check_outputs(plan);

  image::EncodeOptions encoding = request.encoding;
  encoding.format = request.output.format();
  std::mutex tally;
  std::vector<bool> is_written(static_cast<std::size_t>(plan.size()));
  std::int64_t done = 0;
  const std::optional<TaskFailure> failure = workers.run(plan.size(), [&](Painter& painter, std::int64_t index) {
    const Task task = plan[index];
    const image::Bitmap& bitmap = painter.paint(task.input->scene, task.frame, request.view);
    write_file(task.output, painter.encoder().encode(bitmap, encoding));

    const std::lock_guard lock(tally);
    is_written[static_cast<std::size_t>(index)] = true;
    if (progress) progress(++done, plan.size());
  });

  for (std::int64_t index = 0; index < plan.size(); ++index) {
    if (is_written[static_cast<std::size_t>(index)]) report.written.push_back(plan[index].output.string());
  }
  if (failure) {
    const Task task = plan[failure->index];
    report.failed.push_back({task.input->path, task.frame, task.output, placed(failure->error, task)});
  }
  return report;
}

}  // namespace offstage::jobs
