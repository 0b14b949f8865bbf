#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "jobs/inputs/scene_cache.hpp"
#include "jobs/plan/findings.hpp"
#include "jobs/plan/plan.hpp"
#include "jobs/render.hpp"

namespace offstage::jobs {

/// What is learnt by loading every subject once, before anything is drawn.
struct Survey {
  std::vector<std::vector<Summary>> summaries;  ///< For each subject that loads, one for each size.
  std::vector<Digest> sources;                  ///< Of what each is made from. For a picture, only if incremental.
  std::vector<Digest> machines;                 ///< Of what the machine adds to each.
  std::set<std::string> files_read;
  SharedScenes first_scenes;  ///< Those that the workers will start on. The rest are let go.
};

Survey survey(const Batch& batch, const RenderRequest& request, Workers& workers, Findings& findings);

}  // namespace offstage::jobs
