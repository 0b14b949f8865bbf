#include "jobs/plan/survey.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

#include "base/files.hpp"
#include "jobs/failure.hpp"
#include "jobs/run/frame_worker.hpp"
#include "scene/evaluate/evaluate.hpp"
#include "scene/load/load_error.hpp"

namespace offstage::jobs {
namespace {

class Surveyor {
 public:
  Surveyor(const Batch& batch, const RenderRequest& request, int workers, Findings& findings)
      : batch_(batch), request_(request), workers_(workers), findings_(findings) {
    survey_.summaries.resize(static_cast<std::size_t>(batch.size()));
    survey_.sources.resize(survey_.summaries.size());
    survey_.machines.resize(survey_.summaries.size(), request.machine.for_picture(false));
    for (const Input& input : batch.inputs()) {
      survey_.files_read.insert(input.path.string());
      for (const assets::File& file : input.atlas.files) survey_.files_read.insert(file.path.native());
    }
    for (const std::filesystem::path& path : request.variables.files()) survey_.files_read.insert(path.string());
  }

  void visit(std::int64_t index, const Compile& compile) {
    const Subject subject = batch_[index];
    Summary summary = request_.copies(*subject.input) ? visit_still(index) : visit_scene(index, compile);
    summary.variables = batch_.placeholders_of(subject);
    survey_.summaries[static_cast<std::size_t>(index)] = std::move(summary);
  }

  Survey result() && { return std::move(survey_); }

 private:
  /// Decoding is nearly all of a picture's cost, so a damaged one is found only when its turn comes.
  Summary visit_still(std::int64_t index) {
    const Subject subject = batch_[index];
    Digest& source = survey_.sources[static_cast<std::size_t>(index)];
    if (subject.frame == nullptr) {
      if (request_.is_incremental) source = Digest::of(read_file(subject.input->path));
      return {};
    }
    Hasher files;
    for (const assets::File& file : subject.input->atlas.files) files.add(file.digest);
    source = files.add(subject.sprite()).digest();
    if (!request_.thumbnail) image::check_encodable(request_.output.format(), subject.frame->size);
    return {};
  }

  Summary visit_scene(std::int64_t index, const Compile& compile) {
    const Subject subject = batch_[index];
    const auto scene = std::make_shared<const scene::Scene>(load_and_compile(batch_, subject, compile));
    {
      const std::lock_guard lock(mutex_);
      for (const assets::File& file : scene->files) survey_.files_read.insert(file.path.native());
      if (index < workers_) survey_.first_scenes.emplace(index, scene);
    }
    survey_.sources[static_cast<std::size_t>(index)] = scene->digest;
    survey_.machines[static_cast<std::size_t>(index)] = request_.machine.for_picture(!scene->shaders.empty());
    findings_.warn(index, scene->warnings);

    const scene::View view = view_of(*scene, request_);
    scene::check_view(*scene, view);
    Summary summary{batch_.frames_of(subject, *scene, request_.frames), scene->fps};
    image::check_encodable(request_.output.format(), scene::output_size(*scene, view),
                           slot_of(request_.output, summary, 0));
    return summary;
  }

  const Batch& batch_;
  const RenderRequest& request_;
  int workers_;
  Findings& findings_;
  std::mutex mutex_;  ///< Guards the survey's files and scenes.
  Survey survey_;
};

}  // namespace

scene::View fitted_view(scene::View view, PixelSize size, const ThumbnailBox& box) {
  const double across = static_cast<double>(box.size.width) / size.width;
  const double down = static_cast<double>(box.size.height) / size.height;
  view.scale = box.fit == image::Fit::cover ? std::max(across, down) : std::min({across, down, 1.0});
  view.size = image::thumbnail_size(size, box.size, box.fit);
  return view;
}

scene::View view_of(const scene::Scene& scene, const RenderRequest& request) {
  return request.thumbnail ? fitted_view(request.view, scene.size, *request.thumbnail) : request.view;
}

scene::Scene load_and_compile(const Batch& batch, const Subject& subject, const Compile& compile) {
  try {
    scene::Scene scene = batch.load(subject);
    compile(scene.shaders);
    return scene;
  } catch (const scene::LoadError& error) {
    try {
      compile(error.shaders());
    } catch (const Error& more) {
      if (more.fault() == Fault::input) throw joined({Error(error.fault(), error.diagnostics()), more});
    }
    throw;
  }
}

void for_each_subject(const Batch& batch, Workers& workers, Findings& findings,
                      const std::function<void(std::int64_t index, const Compile& compile)>& work) {
  const auto attempt = [&](std::int64_t index, const Compile& compile) {
    try {
      work(index, compile);
    } catch (...) {
      findings.fail(index, current_error());
    }
  };
  // A lone scene loads here while the worker starts its renderer.
  if (batch.size() == 1) {
    return attempt(0, [&](const draw::ShaderCodes& shaders) {
      if (!shaders.empty()) workers.run_one([&](FrameWorker& worker) { worker.compile(shaders); });
    });
  }
  const auto failure = workers.run(batch.size(), [&](FrameWorker& worker, std::int64_t index) {
    attempt(index, [&](const draw::ShaderCodes& shaders) { worker.compile(shaders); });
  });
  if (failure) throw Error(failure->error);
}

Survey survey(const Batch& batch, const RenderRequest& request, Workers& workers, Findings& findings) {
  Surveyor surveyor(batch, request, workers.max(), findings);
  for_each_subject(batch, workers, findings,
                   [&](std::int64_t index, const Compile& compile) { surveyor.visit(index, compile); });
  return std::move(surveyor).result();
}

}  // namespace offstage::jobs
