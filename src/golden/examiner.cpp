#include "golden/examiner.hpp"

#include <algorithm>
#include <utility>

#include "base/io/files.hpp"
#include "base/io/foreign_file.hpp"
#include "base/strings/spelling.hpp"
#include "golden/golden_path.hpp"
#include "golden/record/explain.hpp"
#include "image/alpha.hpp"
#include "image/codec/decode.hpp"
#include "image/codec/png/png_chunks.hpp"
#include "jobs/run/frame_worker.hpp"

namespace offstage::golden {
namespace {

/// The two limits on the count of pixels are one setting, or a flag could never loosen it.
image::Tolerance overridden(image::Tolerance own, const image::Tolerance& flags) {
  if (flags.max_delta) own.max_delta = flags.max_delta;
  if (flags.max_pixels || flags.max_ratio) {
    own.max_pixels = flags.max_pixels;
    own.max_ratio = flags.max_ratio;
  }
  if (flags.preset) own.preset = flags.preset;
  if (flags.threshold) own.threshold = flags.threshold;
  own.mask = flags.mask;
  own.ignored.insert(own.ignored.end(), flags.ignored.begin(), flags.ignored.end());
  return own;
}

/// As a file would hold it.
image::StraightBitmap straight_copy(const image::Bitmap& bitmap) {
  image::StraightBitmap copy(bitmap.size());
  std::ranges::copy(bitmap.pixels(), copy.pixels().begin());
  image::unpremultiply(copy.pixels());
  return copy;
}

Bytes png_of(const image::Bitmap& bitmap, jobs::FrameWorker& worker) {
  const ByteView file = worker.encode(bitmap, {});
  return {file.begin(), file.end()};
}

std::string driver_for(const scene::Scene& scene, jobs::FrameWorker& worker) {
  if (!worker.draws_in_gl() && scene.shaders.empty()) return "";
  const gl::Driver& driver = worker.driver();
  return fmt::format("{}, {}, through {}{}", driver.renderer, driver.version, driver.backend,
                     worker.draws_in_gl() ? "" : ", for shaders alone");
}

bool is_one_colour(const image::Bitmap& bitmap) {
  return std::ranges::adjacent_find(bitmap.pixels(), std::not_equal_to()) == bitmap.pixels().end();
}

bool is_absent(const std::filesystem::path& path) {
  std::error_code error;
  return std::filesystem::status(path, error).type() == std::filesystem::file_type::not_found;
}

}  // namespace

Examiner::Examiner(const TestRequest& request, const Suite& suite, const Baseline* baseline,
                   const jobs::WriteGuard& guard, jobs::Findings& findings, int workers)
    : request_(request),
      suite_(suite),
      baseline_(baseline),
      guard_(guard),
      findings_(findings),
      scenes_(suite.batch(), {}, 2 * workers) {
  if (baseline != nullptr) revision_scenes_.emplace(baseline->suite().batch(), jobs::SharedScenes(), 2 * workers);
}

Examiner::Drawn Examiner::draw(const Suite& suite, jobs::SceneCache& scenes, const Test& test,
                               jobs::FrameWorker& worker) const {
  const jobs::Subject subject = suite.batch()[test.subject];
  if (jobs::is_copied(*subject.input, request_.view)) {
    const std::shared_ptr<const image::Picture> still = suite.batch().still(subject);
    const std::shared_ptr<const image::Pixels> pixels = still->pixels();
    return {nullptr, pixels, &pixels->bitmap, jobs::still_warnings(subject, still->warnings)};
  }
  const std::shared_ptr<const scene::Scene> scene = scenes.scene_of(test.subject);
  return {scene, nullptr, &worker.paint(*scene, test.frame, request_.view)};
}

Examiner::Drawn Examiner::draw(const Test& test, jobs::FrameWorker& worker) {
  Drawn drawn = draw(suite_, scenes_, test, worker);
  findings_.warn(test.subject, drawn.warnings);
  return drawn;
}

image::Tolerance Examiner::tolerance_of(const Drawn& drawn) const {
  return overridden(drawn.scene ? drawn.scene->test.tolerance() : image::Tolerance{}, request_.tolerance);
}

std::optional<Examiner::Golden> Examiner::read_golden(const Test& test, const std::filesystem::path& path) {
  if (is_absent(path)) return std::nullopt;
  const Place place{.file = path.string()};
  if (std::error_code unknown; std::filesystem::is_other(path, unknown))
    throw bad_input("the golden is not a file").at(place);
  Golden golden{read_file(path)};
  try {
    image::Warnings flaws;
    golden.pixels = image::decode(golden.file, {}, &flaws);
    // offstage writes none with a flaw, and this one may have lost its record.
    if (!flaws.empty()) throw Error(Fault::input, flaws.front());
    return golden;
  } catch (const Error& error) {
    if (const auto foreign = foreign_kind_of(golden.file)) throw bad_input("{}", foreign->complaint()).at(place);
    if (!request_.update.changed) {
      throw bad_input("the golden is damaged: {}; --update replaces it", error.what()).at(place);
    }
    findings_.warn(test.subject, {{place, fmt::format("the golden was damaged, and is replaced: {}", error.what())}});
    return std::nullopt;
  }
}

void Examiner::warn(const Test& test, Diagnostic warning) {
  if (request_.is_strict) throw Error(Fault::input, {std::move(warning)});
  findings_.warn(test.subject, {std::move(warning)});
}

void Examiner::check_writable(const Test& test, const Golden* earlier) const {
  const bool is_beside = request_.goldens.empty();
  jobs::require_inside(test.golden.parent_path(),
                       is_beside ? golden_folder_of(suite_.input_of(test), {}) : request_.goldens);
  if (earlier != nullptr && !(image::is_png(earlier->file) && find_record(earlier->file).has_chunk))
    guard_.admit_picture(test.golden);
}

Record Examiner::record_of(const Test& test, const Drawn& drawn, jobs::FrameWorker& worker) const {
  Record record = suite_.record_of(test, drawn.scene.get(), drawn.bitmap);
  if (!suite_.input_of(test).is_still()) record.driver = driver_for(*drawn.scene, worker);
  return record;
}

void Examiner::write_golden(const Test& test, const Drawn& drawn, ByteView png, jobs::FrameWorker& worker) {
  const jobs::Input& input = suite_.input_of(test);
  if (!input.is_still() && !request_.view.texture && !drawn.scene->nodes.empty() && is_one_colour(*drawn.bitmap)) {
    warn(test, {{.file = test.golden.string()},
                "this golden is one flat colour, though the scene has nodes; see that they show in this frame"});
  }
  Record record = record_of(test, drawn, worker);
  record.source = source_of(input, test.golden, request_.goldens);
  write_file(test.golden, with_record(png, record));
}

void Examiner::compare_with_golden(const Test& test, const LeftGolden* former, jobs::FrameWorker& worker,
                                   TestResult& result) {
  const Drawn drawn = draw(test, worker);
  std::optional<jobs::Stats::Timer> comparing(std::in_place, worker.stats(), jobs::Stats::Stage::compare);
  const std::filesystem::path& path = former != nullptr ? former->file : test.golden;
  std::optional<Golden> golden = read_golden(test, path);
  if (golden) result.comparison = image::compare(golden->pixels, straight_copy(*drawn.bitmap), tolerance_of(drawn));
  comparing.reset();
  const Update& update = request_.update;
  const bool is_alike = result.comparison && result.comparison->passed();
  if (is_alike && former == nullptr && !update.passing) return;

  if (former != nullptr) result.renamed_from = former->name;
  const bool has_only_moved = is_alike && former != nullptr;
  if (has_only_moved || (!golden && is_absent(path)) ? update.missing : update.changed) {
    check_writable(test, golden && former == nullptr ? &*golden : nullptr);
    const bool keeps_pixels = has_only_moved && !update.passing && image::is_png(golden->file);
    write_golden(
        test, drawn,
        keeps_pixels ? ByteView(golden->file) : worker.encode(*drawn.bitmap, {.compression = request_.compression}),
        worker);
    result.status = Status::updated;
    return;
  }
  result.status = golden && !is_alike ? Status::failed : Status::missing;
  show_difference(
      test, drawn, std::move(golden), [](const Golden& found) { return find_record(found.file); }, worker, result);
}

void Examiner::compare_with_revision(const Test& test, jobs::FrameWorker& worker, TestResult& result) {
  const Test* old = baseline_->counterpart_of(test);
  if (old == nullptr) {
    result.status = Status::added;
    old = baseline_->former_of(test);
    if (old != nullptr) result.renamed_from = old->name;
  }
  result.golden = old != nullptr ? baseline_->label_of(*old) : "";
  const auto digest_on = [&](jobs::SceneCache& scenes, const Test& one) {
    return scenes.scene_of(one.subject)->digest;
  };
  const bool is_scene = suite_.input_of(test).kind == jobs::InputKind::scene;
  if (is_scene && result.status != Status::added && baseline_->suite().input_of(*old).kind == jobs::InputKind::scene &&
      digest_on(scenes_, test) == digest_on(*revision_scenes_, *old)) {
    draw(test, worker);  // It may still fail.
    return;
  }

  std::optional<Golden> golden;
  Drawn was;
  try {
    if (old != nullptr) was = draw(baseline_->suite(), *revision_scenes_, *old, worker);
    if (old != nullptr) golden = {{}, straight_copy(*was.bitmap)};
  } catch (const Error& error) {
    if (error.fault() == Fault::machine) throw;
    result.status = Status::added;
    warn(test, baseline_->warning_of(error));
  }
  const Drawn drawn = draw(test, worker);
  if (golden) {
    const jobs::Stats::Timer comparing(worker.stats(), jobs::Stats::Stage::compare);
    result.comparison = image::compare(golden->pixels, straight_copy(*drawn.bitmap), tolerance_of(drawn));
    if (result.comparison->passed()) return;
    if (result.status != Status::added) {
      result.status = Status::failed;
    } else {
      warn(test, {suite_.input_of(test).place(), fmt::format("{} seems to be {} renamed, and its picture has changed",
                                                             in_quotes(result.name), in_quotes(old->name))});
    }
  }
  const auto earlier_record = [&](const Golden& /*drawn*/) {
    Record record = baseline_->suite().record_of(*old, was.scene.get());
    if (!baseline_->suite().input_of(*old).is_still()) record.driver = driver_for(*was.scene, worker);
    return FoundRecord{.record = std::move(record)};
  };
  show_difference(test, drawn, std::move(golden), earlier_record, worker, result);
}

void Examiner::show_difference(const Test& test, const Drawn& drawn, std::optional<Golden> golden,
                               const std::function<FoundRecord(const Golden&)>& earlier_record,
                               jobs::FrameWorker& worker, TestResult& result) const {
  const image::Tolerance tolerance = tolerance_of(drawn);
  const image::StraightBitmap actual = golden ? straight_copy(*drawn.bitmap) : image::StraightBitmap();
  if (golden && result.comparison && !result.comparison->passed()) {
    result.breakdown = image::break_down(golden->pixels, actual, tolerance, *result.comparison);
    const FoundRecord found = earlier_record(*golden);
    if (found.record)
      explain(*found.record, record_of(test, drawn, worker), result, {golden->pixels, actual, tolerance});
    if (result.nodes.empty() && result.causes.empty()) {
      result.note = found.record ? "nothing in the golden's record has changed; its pixels may have been edited"
                                 : found.why_not + ", so what changed is not known";
    }
  }
  if (!request_.evidence_sink) return;
  Evidence evidence{.actual = png_of(*drawn.bitmap, worker)};
  if (golden) {
    evidence.difference = png_of(
        image::premultiplied(image::difference_picture(golden->pixels, actual, tolerance, result.breakdown)), worker);
    evidence.expected = image::is_png(golden->file) ? std::move(golden->file)
                                                    : png_of(image::premultiplied(std::move(golden->pixels)), worker);
  }
  request_.evidence_sink(result, std::move(evidence));
}

}  // namespace offstage::golden
