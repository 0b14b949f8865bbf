#include "jobs/plan/each_subject.hpp"

#include "jobs/failure.hpp"
#include "jobs/run/frame_worker.hpp"
#include "scene/load/load_error.hpp"

namespace offstage::jobs {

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
  workers.run_all(batch.size(), [&](FrameWorker& worker, std::int64_t index) {
    attempt(index, [&](const draw::ShaderCodes& shaders) { worker.compile(shaders); });
  });
}

}  // namespace offstage::jobs
