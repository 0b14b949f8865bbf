#include "jobs/plan/survey.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

#include "assets/pictures/svg_picture.hpp"
#include "base/io/files.hpp"
#include "image/codec/formats.hpp"
#include "image/svg/svg_source.hpp"
#include "jobs/plan/each_subject.hpp"
#include "jobs/plan/fitting.hpp"
#include "scene/evaluate/evaluate.hpp"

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
    std::vector<Summary> sizes =
        is_copied(*subject.input, request_.view) ? visit_still(index) : visit_scene(index, compile);
    std::vector<Summary>& kept = survey_.summaries[static_cast<std::size_t>(index)];
    for (Summary& summary : sizes) summary.variables = batch_.placeholders_of(subject, summary.size);
    // A small picture is not enlarged, so several boxes may give it one size.
    for (Summary& summary : sizes) {
      if (summary.size.empty() || std::ranges::count(kept, summary.size, &Summary::size) == 0)
        kept.push_back(std::move(summary));
    }
  }

  Survey result() && { return std::move(survey_); }

 private:
  /// A copy of `common` for each size, which `size_in` gives for a box.
  template <class SizeIn>
  std::vector<Summary> at_each_size(const Summary& common, const SizeIn& size_in) const {
    std::vector<Summary> sizes(std::max<std::size_t>(request_.thumbnails.size(), 1), common);
    for (std::size_t box = 0; box < sizes.size(); ++box) {
      sizes[box].box = box;
      sizes[box].size = size_in(box);
      if (!sizes[box].size.empty())
        image::check_encodable(request_.output.format(), sizes[box].size, slot_of(request_.output, common, 0));
    }
    return sizes;
  }

  std::vector<Summary> visit_still(std::int64_t index) {
    const Subject subject = batch_[index];
    Digest& source = survey_.sources[static_cast<std::size_t>(index)];
    if (subject.frame == nullptr) return visit_picture(subject, source);
    Hasher files;
    for (const assets::File& file : subject.input->atlas.files) files.add(file.digest);
    source = files.add(subject.sprite()).digest();
    return at_each_size({}, [&](std::size_t box) {
      const PixelSize own = subject.frame->size;
      return request_.thumbnails.empty() ? own : image::thumbnail_size(own, request_.thumbnails[box]);
    });
  }

  /// A picture is opened only if the plan depends on it. Unless its name does, a damaged one fails when its turn comes.
  std::vector<Summary> visit_picture(const Subject& subject, Digest& source) {
    const bool wants_frames =
        image::can_be_animated(request_.output.format()) || !std::holds_alternative<UsualFrame>(request_.frames);
    image::SharedPicture picture = subject.input->picture;
    const Bytes head = picture ? Bytes() : read_head(subject.input->path);
    const bool may_move = request_.plays_pictures && wants_frames && (picture || image::may_be_animation(head));
    try {
      if (request_.is_incremental || request_.output.has_size() || may_move || image::is_svg(head))
        picture = batch_.still(subject);
    } catch (const Error&) {
      if (request_.output.has_size()) throw;
    }
    if (!picture) return at_each_size({}, [](std::size_t /*box*/) { return PixelSize{}; });
    source = picture->digest;
    for (const assets::File& file : assets::files_within(*picture)) {
      const std::lock_guard lock(mutex_);
      survey_.files_read.insert(file.path.native());
    }
    Summary common;
    if (picture->animation() != nullptr && may_move)
      common.take_frames(picture->animation()->timeline(), request_.frames, request_.output);
    return at_each_size(common, [&](std::size_t box) { return level_of(*picture, request_, box).size; });
  }

  std::vector<Summary> visit_scene(std::int64_t index, const Compile& compile) {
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

    return at_each_size({batch_.frames_of(subject, *scene, request_.frames), scene->fps}, [&](std::size_t box) {
      const scene::View view = view_of(*scene, request_, box);
      scene::check_view(*scene, view);
      return scene::output_size(*scene, view);
    });
  }

  const Batch& batch_;
  const RenderRequest& request_;
  int workers_;
  Findings& findings_;
  std::mutex mutex_;  ///< Guards the survey's files and scenes.
  Survey survey_;
};

}  // namespace

Survey survey(const Batch& batch, const RenderRequest& request, Workers& workers, Findings& findings) {
  Surveyor surveyor(batch, request, workers.max(), findings);
  for_each_subject(batch, workers, findings,
                   [&](std::int64_t index, const Compile& compile) { surveyor.visit(index, compile); });
  return std::move(surveyor).result();
}

}  // namespace offstage::jobs
