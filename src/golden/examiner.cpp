#include "golden/examiner.hpp"

#include <algorithm>
#include <utility>

#include "base/files.hpp"
#include "base/foreign_file.hpp"
#include "golden/record/explain.hpp"
#include "golden/record/recorder.hpp"
#include "golden/slot.hpp"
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

std::optional<Examiner::Golden> Examiner::read_golden(const Test& test) {
  if (is_absent(test.golden)) return std::nullopt;
  const Place place{.file = test.golden.string()};
  if (std::error_code unknown; std::filesystem::is_other(test.golden, unknown))
    throw bad_input("the golden is not a file").at(place);
  Golden golden{read_file(test.golden)};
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

void Examiner::check_writable(const Test& test, const std::optional<Golden>& earlier) const {
  const bool is_beside = request_.goldens.empty();
  jobs::require_inside(test.golden.parent_path(),
                       is_beside ? golden_folder_of(*batch_[test.subject].input, {}) : request_.goldens);
  if (earlier && !(image::is_png(earlier->file) && find_record(earlier->file).has_chunk))
    guard_.admit_picture(test.golden);
}

Record Examiner::record_of(const Test& test, const scene::Scene* scene, const image::Bitmap& pixels,
                           jobs::FrameWorker& worker) const {
  const jobs::Subject subject = batch_[test.subject];
  if (subject.frame != nullptr) return record_of_sprite(subject, pixels);
  // Tracing takes time and memory that a passing test does not need, so the scene is loaded again.
  scene::Origin origin;
  const scene::Scene traced = batch_.load(subject, &origin);
  if (traced.digest != scene->digest) throw bad_input("it or one of its files changed during the run");
  // The scene round an emitter is the program's own, so its keys are no news to the user.
  if (subject.input->kind == jobs::InputKind::emitter) origin.keys = spec::Value::object();
  return record_of_scene(subject.input->path, traced, origin, test.frame, driver_for(traced, worker), request_.view);
}

void Examiner::examine(const Test& test, jobs::FrameWorker& worker, TestResult& result) {
  const jobs::Subject subject = batch_[test.subject];
  const auto scene = jobs::is_copied(*subject.input, request_.view) ? nullptr : shelf_.scene_of(test.subject);
  const auto still = scene ? nullptr : batch_.still(subject);
  if (still) findings_.warn(test.subject, jobs::still_warnings(subject, still->warnings));
  const image::Bitmap& drawn = scene ? worker.paint(*scene, test.frame, request_.view) : still->bitmap;
  const image::Tolerance tolerance =
      overridden(scene ? scene->test.tolerance() : image::Tolerance{}, request_.tolerance);

  const Update& update = request_.update;
  std::optional<jobs::Stats::Timer> comparing(std::in_place, worker.stats(), jobs::Stats::Stage::compare);
  std::optional<Golden> golden = read_golden(test);
  const image::StraightBitmap actual = golden ? straight_copy(drawn) : image::StraightBitmap();
  if (golden) result.comparison = image::compare(golden->pixels, actual, tolerance);
  comparing.reset();
  const bool passes = result.comparison && result.comparison->passed();
  if (passes && !update.passing) return;

  const bool is_missing = !golden && is_absent(test.golden);
  if (is_missing ? update.missing : update.changed) {
    check_writable(test, golden);
    if (subject.frame == nullptr && !request_.view.texture && !scene->nodes.empty() && is_one_colour(drawn)) {
      warn(test, {{.file = test.golden.string()},
                  "this golden is one flat colour, though the scene has nodes; see that they show in this frame"});
    }
    Record record = record_of(test, scene.get(), drawn, worker);
    record.source = source_of(*subject.input, test.golden, request_.goldens);
    write_file(test.golden, with_record(worker.encode(drawn, {.compression = request_.compression}), record));
    result.status = Status::updated;
    return;
  }

  result.status = golden ? Status::failed : Status::missing;
  if (golden) {
    const FoundRecord found = find_record(golden->file);
    if (found.record) explain(*found.record, record_of(test, scene.get(), drawn, worker), result);
    if (result.nodes.empty() && result.causes.empty()) {
      result.note = found.record ? "nothing in the golden's record has changed; its pixels may have been edited"
                                 : found.why_not + ", so what changed is not known";
    }
  }
  if (!request_.evidence_sink) return;
  Evidence evidence{.actual = png_of(drawn, worker)};
  if (golden) {
    evidence.difference =
        png_of(image::premultiplied(image::difference_picture(golden->pixels, actual, tolerance)), worker);
    evidence.expected = image::is_png(golden->file) ? std::move(golden->file)
                                                    : png_of(image::premultiplied(std::move(golden->pixels)), worker);
  }
  request_.evidence_sink(result, std::move(evidence));
}

}  // namespace offstage::golden
