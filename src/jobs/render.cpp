#include "jobs/render.hpp"

#include <algorithm>
#include <utility>

#include "assets/pictures/picture.hpp"
#include "jobs/plan/earlier_outputs.hpp"
#include "jobs/plan/output_check.hpp"
#include "jobs/run/early_decoder.hpp"
#include "jobs/run/production.hpp"

namespace offstage::jobs {
namespace {

FoundInputs inputs_of(const RenderRequest& request, Loader& loader, Workers& workers) {
  if (request.inline_scene) return {{{.path = request.inline_scene->name, .document = request.inline_scene}}};
  if (request.inline_picture) {
    return {{{.path = "request",
              .kind = InputKind::picture,
              .picture = request.inline_picture,
              .picture_file = request.inline_picture_file}}};
  }
  FoundInputs found = find_inputs({.operands = request.inputs,
                                   .takes_pictures = !request.thumbnails.empty(),
                                   .framing = request.thumbnails.empty() ? Framing::none : framing_for(request.frames),
                                   .not_inputs = request.variables.files(),
                                   .skipped = request.skipped,
                                   .is_strict = request.is_strict,
                                   .decodes_sheets = !request.is_incremental},
                                  loader, workers);
  pass_over_earlier_outputs(found, request.output, request.is_strict);
  return found;
}

Plan plan_of(const Batch& batch, const OutputPattern& pattern, std::vector<std::vector<Summary>> summaries) {
  Plan plan(batch, pattern);
  for (std::int64_t subject = 0; subject < batch.size(); ++subject) {
    for (Summary& summary : summaries[static_cast<std::size_t>(subject)]) plan.add(subject, std::move(summary));
  }
  return plan;
}

/// The shard's files, less those of subjects that have failed. Those are counted all the same, so that shards agree
/// on the numbers even where one of them alone finds something in a file's way.
std::vector<std::int64_t> files_to_make(const Plan& plan, const Shard& shard, const Findings& findings) {
  std::vector<std::int64_t> files;
  for (std::int64_t file = shard.index; file < plan.file_count(); file += shard.count) {
    if (!findings.has_failed(plan.subject_of(file))) files.push_back(file);
  }
  return files;
}

std::string part_of(const Plan& plan, const Task& task) {
  const Subject subject = plan.batch()[task.subject];
  std::string part =
      plan.batch().has_row(subject) ? fmt::format("row {}", subject.row + 1) : std::string(subject.sprite());
  if (task.slot.count == 1 && task.summary->frames.count() > 1)
    part += fmt::format("{}frame {}", part.empty() ? "" : ", ", task.frame);
  return part;
}

void report_outcomes(const Plan& plan, const Production& production, bool lists_pictures, RenderReport& report) {
  using enum Production::Outcome;
  for (std::int64_t file = 0; file < plan.file_count(); ++file) {
    const Production::Outcome outcome = production.outcome_of(file);
    if (outcome == none) continue;
    const Task task = plan.task(file);
    if (outcome == written) report.written.push_back(task.output.string());
    if (outcome == skipped) report.skipped.push_back(task.output.string());
    if (outcome != failed && lists_pictures) {
      report.pictures.push_back({task.output.string(), production.size_of(file), plan.batch()[task.subject].input->path,
                                 part_of(plan, task)});
    }
    if (outcome != failed) continue;
    RenderFailure& failure = report.failed.emplace_back(failure_of(plan.batch(), task.subject));
    failure.frame = production.failed_frame(file);
    failure.output = task.output;
  }
}

FileAccess access_of(const Plan& plan, const std::vector<std::int64_t>& files, const Survey& surveyed) {
  FileAccess accessed{.reads = {surveyed.files_read.begin(), surveyed.files_read.end()}};
  if (plan.pattern().is_stream()) return accessed;
  for (const std::int64_t file : files) accessed.writes.push_back(plan.task(file).output);
  return accessed;
}

void render_batch(const Batch& batch, const std::vector<std::filesystem::path>& bystanders,
                  const RenderRequest& request, Workers& workers, const Progress& progress, Findings& findings,
                  RenderReport& report) {
  Survey surveyed = survey(batch, request, workers, findings);
  const Plan plan = plan_of(batch, request.output, std::move(surveyed.summaries));
  report.files_read.assign(surveyed.files_read.begin(), surveyed.files_read.end());
  check_outputs(plan, WriteGuard(report.files_read, SearchedFolders::of(batch.inputs(), bystanders)), findings);
  for (const std::int64_t subject : findings.failed()) report.failed.push_back(failure_of(batch, subject));
  if (!request.keeps_going && !report.failed.empty()) return;

  std::vector<std::int64_t> files = files_to_make(plan, request.shard, findings);
  if (request.may_draw && !request.may_draw(access_of(plan, files, surveyed))) return;

  Production production(plan, request, std::move(surveyed), workers, findings);
  production.make(std::move(files), progress);
  report_outcomes(plan, production, request.lists_pictures, report);
}

}  // namespace

FrameChoice default_frames(const OutputPattern& output) {
  const bool moves = image::is_animated(output.format()) || output.format() == image::Format::rgba;
  return moves || output.has_frame() ? FrameChoice(AllFrames{}) : UsualFrame{};
}

Digest RenderRequest::digest_of_options() const {
  Hasher options;
  options.add(output.format()).add(encoding.quality).add(encoding.jpeg_chroma()).add(encoding.compression);
  options.add(encoding.is_lossless).add(encoding.matte.has_value());
  if (const auto matte = encoding.matte) options.add(matte->red).add(matte->green).add(matte->blue).add(matte->alpha);
  for (const image::ThumbnailBox& box : thumbnails) {
    options.add(box.size.width).add(box.size.height).add(box.fit).add(box.gravity.x).add(box.gravity.y);
  }
  view.add_to(options);
  return options.digest();
}

bool is_copied(const Input& input, const scene::View& view) {
  return input.is_still() && view.scale == 1 && view.only.empty() && view.excluded.empty() && !view.texture;
}

std::vector<Diagnostic> still_warnings(const Subject& subject, const image::Warnings& own) {
  return subject.frame != nullptr ? subject.input->atlas.warnings : assets::picture_warnings(subject.input->path, own);
}

RenderFailure failure_of(const Batch& batch, std::int64_t index) {
  const Subject subject = batch[index];
  RenderFailure failure{subject.input->path};
  if (batch.has_row(subject)) failure.row = subject.row + 1;
  if (subject.frame != nullptr) failure.sprite = subject.frame->name;
  return failure;
}

void RenderReport::add(FoundInputs& found) {
  warnings = std::move(found.warnings);
  passed_over = std::move(found.passed_over);
  for (InputFailure& failure : found.failures) {
    failed.push_back({.input = std::move(failure.path)});
    errors.push_back(std::move(failure.error));
  }
}

void RenderReport::add_run(const Batch& batch, bool is_strict, const std::function<void(Findings&)>& work) {
  Findings findings(batch, is_strict);
  try {
    findings.warn_of_run(batch.check_names());
    work(findings);
  } catch (const Error& error) {
    errors.push_back(error);
  }
  if (std::optional<Error> error = findings.error()) errors.push_back(std::move(*error));
  std::ranges::move(findings.warnings(), std::back_inserter(warnings));
}

RenderReport render_files(const RenderRequest& request, Loader& loader, Workers& workers, const Progress& progress) {
  RenderReport report;
  // The renderer starts while a likely scene is parsed to learn what it is.
  const bool likely_scene =
      !request.inputs.empty() && request.inputs.front().extension() == ".json" && !request.output.has_sprite();
  if (likely_scene && !request.is_incremental) workers.warm_up();
  FoundInputs found = inputs_of(request, loader, workers);
  report.add(found);
  const bool draws =
      std::ranges::any_of(found.inputs, [&](const Input& input) { return !is_copied(input, request.view); });
  if (draws && !request.is_incremental) workers.warm_up();

  const Batch batch(std::move(found.inputs), request.variables, loader, request.output.variables(),
                    Batch::SizeNames::known);
  std::optional<EarlyDecoder> decoder;
  if (batch.size() == 1 && draws && !request.is_incremental && workers.max() > 1)
    decoder.emplace(loader.library(), workers.max() - 1);
  report.add_run(batch, request.is_strict, [&](Findings& findings) {
    render_batch(batch, found.bystanders, request, workers, progress, findings, report);
  });
  return report;
}

}  // namespace offstage::jobs
