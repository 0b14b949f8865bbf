#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "jobs/inputs/scene_shelf.hpp"
#include "jobs/plan/findings.hpp"
#include "jobs/plan/plan.hpp"
#include "jobs/render.hpp"

namespace offstage::jobs {

/// What is learnt by loading every subject once, before anything is drawn.
struct Survey {
  std::vector<std::optional<Summary>> summaries;  ///< For each subject that loads.
  std::vector<Digest> sources;                    ///< Of what each is made from. For a picture, only if incremental.
  std::vector<Digest> machines;                   ///< Of what the machine adds to each.
  std::set<std::string> files_read;
  SharedScenes first_scenes;  ///< Those that the workers will start on. The rest are let go.
};

Survey survey(const Batch& batch, const RenderRequest& request, Workers& workers, Findings& findings);

/// `view` of a scene of that size, made to fit a box.
scene::View fitted_view(scene::View view, PixelSize size, const ThumbnailBox& box);
/// The request's view, made to fit its thumbnail's box.
scene::View view_of(const scene::Scene& scene, const RenderRequest& request);

/// Compiles shaders on the worker that is at hand, and throws their errors.
using Compile = std::function<void(const draw::ShaderCodes&)>;

/// The subject's scene. One error holds the scene's mistakes and its shaders'.
scene::Scene load_and_compile(const Batch& batch, const Subject& subject, const Compile& compile);

/// Does `work` for each subject, on the workers if there are several. What it throws fails that subject.
void for_each_subject(const Batch& batch, Workers& workers, Findings& findings,
                      const std::function<void(std::int64_t index, const Compile& compile)>& work);

}  // namespace offstage::jobs
