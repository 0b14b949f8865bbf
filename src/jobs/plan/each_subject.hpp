#pragma once

#include <cstdint>
#include <functional>

#include "jobs/inputs/batch.hpp"
#include "jobs/plan/findings.hpp"
#include "jobs/run/workers.hpp"
#include "scene/scene.hpp"

namespace offstage::jobs {

/// Compiles shaders on the worker that is at hand, and throws their errors.
using Compile = std::function<void(const draw::ShaderCodes&)>;

/// The subject's scene. One error holds the scene's mistakes and its shaders'.
scene::Scene load_and_compile(const Batch& batch, const Subject& subject, const Compile& compile);

/// Does `work` for each subject, on the workers if there are several. What it throws fails that subject.
void for_each_subject(const Batch& batch, Workers& workers, Findings& findings,
                      const std::function<void(std::int64_t index, const Compile& compile)>& work);

}  // namespace offstage::jobs
