#include "jobs/check.hpp"

#include <utility>

#include "jobs/rehearsal.hpp"
#include "jobs/survey.hpp"

namespace offstage::jobs {

CheckReport check_files(const CheckRequest& request, Loader& loader, Workers& workers) {
  CheckReport report;
  FoundInputs found =
      find_inputs({.operands = request.inputs, .not_inputs = request.variables.files()}, loader, workers);
  for (InputFailure& failure : found.failures) report.errors.push_back(std::move(failure.error));

  const Batch batch(std::move(found.inputs), request.variables, loader);
  Findings findings(batch, request.is_strict);
  try {
    findings.warn_of_run(batch.check_names());
  } catch (const Error& error) {
    report.errors.push_back(error);
  }
  for_each_subject(batch, workers, findings, [&](std::int64_t index, const Compile& compile) {
    const Subject subject = batch[index];
    if (subject.input->is_still()) return;  // An atlas is checked whole when it is found.
    const scene::Scene scene = load_and_compile(batch, subject, compile);
    findings.warn(index, scene.warnings);
    // Some limits are met only once values are worked out.
    rehearse(scene, batch.frames_of(subject, scene, UsualFrame{}).first, {.scale = 1});
  });
  if (std::optional<Error> error = findings.error()) report.errors.push_back(std::move(*error));
  report.warnings = findings.warnings();
  return report;
}

}  // namespace offstage::jobs
