#include "jobs/check.hpp"

#include <algorithm>
#include <mutex>
#include <set>
#include <utility>

#include "base/limits.hpp"
#include "jobs/plan/dry_run.hpp"
#include "jobs/plan/survey.hpp"
#include "scene/evaluate/evaluate.hpp"

namespace offstage::jobs {
namespace {

/// Some limits are met only once values are worked out.
void dry_run_frames(const scene::Scene& scene, const FrameRange& frames, const scene::View& view) {
  if (frames.count() > limits::results)
    throw bad_input("{} frames in one run is over the limit of {}", frames.count(), limits::results);
  for (std::int64_t index = 0; index < frames.count(); ++index) {
    try {
      dry_run(scene, frames[index], view);
    } catch (const Error& error) {
      if (frames.count() == 1 || error.fault() == Fault::machine) throw;
      std::vector<Diagnostic> diagnostics = error.diagnostics();
      for (Diagnostic& each : diagnostics) each.message = fmt::format("in frame {}: {}", frames[index], each.message);
      throw Error(Fault::input, std::move(diagnostics));
    }
  }
}

}  // namespace

CheckReport check_files(const CheckRequest& request, Loader& loader, Workers& workers) {
  FoundInputs found = find_inputs({.operands = request.inputs,
                                   .minds_foreign_pictures = true,
                                   .not_inputs = request.variables.files(),
                                   .skipped = request.skipped,
                                   .is_strict = request.is_strict},
                                  loader, workers);
  CheckReport report{.warnings = std::move(found.warnings), .passed_over = std::move(found.passed_over)};
  for (InputFailure& failure : found.failures) report.errors.push_back(std::move(failure.error));

  const Batch batch(std::move(found.inputs), request.variables, loader);
  Findings findings(batch, request.is_strict);
  try {
    findings.warn_of_run(batch.check_names());
  } catch (const Error& error) {
    report.errors.push_back(error);
  }
  std::mutex mutex;
  std::set<std::filesystem::path> files_read;
  const auto note = [&](const std::vector<assets::File>& files) {
    const std::lock_guard lock(mutex);
    for (const assets::File& file : files) files_read.insert(file.path);
  };
  for (const Input& input : batch.inputs()) note(input.atlas.files);
  for_each_subject(batch, workers, findings, [&](std::int64_t index, const Compile& compile) {
    const Subject subject = batch[index];
    // An atlas is checked whole when it is found.
    if (is_copied(*subject.input, request.view)) return findings.warn(index, still_warnings(subject, {}));
    const scene::Scene scene = load_and_compile(batch, subject, compile);
    note(scene.files);
    findings.warn(index, scene.warnings);
    scene::check_view(scene, request.view);
    dry_run_frames(scene, batch.frames_of(subject, scene, request.frames), request.view);
  });
  if (std::optional<Error> error = findings.error()) report.errors.push_back(std::move(*error));
  std::ranges::move(findings.warnings(), std::back_inserter(report.warnings));
  report.files_read.assign(files_read.begin(), files_read.end());
  return report;
}

}  // namespace offstage::jobs
