#include "jobs/check.hpp"

#include <algorithm>
#include <array>
#include <mutex>
#include <set>
#include <utility>

#include "assets/fonts/fonts.hpp"
#include "assets/pictures/svg_picture.hpp"
#include "base/io/files.hpp"
#include "base/limits.hpp"
#include "image/animation.hpp"
#include "jobs/failure.hpp"
#include "jobs/file_identity.hpp"
#include "jobs/plan/dry_run.hpp"
#include "jobs/plan/each_subject.hpp"
#include "jobs/render.hpp"
#include "passes/glsl/preprocessor.hpp"
#include "scene/evaluate/evaluate.hpp"
#include "text/font/font_file.hpp"

namespace offstage::jobs {
namespace {

/// Drawing would decode it, and only that shows some kinds of damage.
void check_picture(const image::Picture& picture) {
  picture.check();
  const image::Animation* const animation = picture.animation();
  for (std::int64_t frame = 1; animation != nullptr && frame < animation->timeline().count(); ++frame) {
    animation->frame(frame)->pixels();
  }
}

void check_pictures(const scene::Scene& scene) {
  std::vector<Error> errors;
  for (const image::SharedPicture& picture : scene.pictures) {
    try {
      check_picture(*picture);
    } catch (const Error& error) {
      errors.push_back(Error(error.fault(), error.what()).at({.file = scene.name}));
    }
  }
  if (!errors.empty()) throw joined(errors);
}

/// Some limits are met only once values are worked out.
void dry_run_frames(const scene::Scene& scene, const FrameRange& frames, const scene::View& view) {
  if (frames.count() > limits::results)
    throw bad_input("{} frames in one run is over the limit of {}", frames.count(), limits::results);
  for (std::int64_t index = 0; index < frames.count(); ++index) {
    try {
      dry_run(scene, frames[index], view);
    } catch (const Error& error) {
      if (frames.count() == 1 || error.fault() == Fault::machine) throw;
      throw prefixed(fmt::format("in frame {}: ", frames[index]), error);
    }
  }
}

/// LÖVE's entry point has the same name, and four parameters or none.
bool has_other_effect(passes::glsl::Tokens code) {
  using passes::glsl::Token;
  constexpr std::array<std::string_view, 2> start{"effect", "("};
  const auto first = std::ranges::search(code, start, {}, &Token::text).end();
  const auto last = std::ranges::find(first, code.end(), ")", &Token::text);
  return last != code.end() && (first == last || std::ranges::count(first, last, ",", &Token::text) > 1);
}

/// A file that is only included, or is written for a game's engine, defines neither of offstage's entry points.
bool is_whole_shader(const std::filesystem::path& path) {
  try {
    const Bytes file = read_file(path);
    const passes::glsl::Defines none;
    const passes::glsl::Preprocessed text = passes::glsl::preprocess(as_text(file), none);
    if (text.words.contains("main")) return false;
    return text.words.contains("mainImage") || (text.words.contains("effect") && !has_other_effect(text.code));
  } catch (const Error&) {
    return true;
  }
}

/// Web font packages carry one beside the editions that can be drawn.
bool is_spare_colr_1_font(const Input& material) {
  try {
    return !material.is_named && assets::has_outline_font_ending(material.path) &&
           text::is_colr_1_font(read_file(material.path));
  } catch (const Error&) {
    return false;
  }
}

class Checker {
 public:
  Checker(const CheckRequest& request, Loader& loader, Workers& workers)
      : request_(request), loader_(loader), workers_(workers) {
    loader_.library().observe([this](const std::filesystem::path& path) {
      const std::lock_guard lock(mutex_);
      files_opened_.insert(path);
    });
  }
  Checker(const Checker&) = delete;
  Checker& operator=(const Checker&) = delete;
  ~Checker() { loader_.library().observe({}); }

  CheckReport check() && {
    FoundInputs found = find_inputs({.operands = request_.inputs,
                                     .gathers_materials = true,
                                     .framing = Framing::usual_frame,
                                     .not_inputs = request_.variables.files(),
                                     .skipped = request_.skipped,
                                     .is_strict = request_.is_strict},
                                    loader_, workers_);
    report_ = {.warnings = std::move(found.warnings), .passed_over = std::move(found.passed_over)};
    for (InputFailure& failure : found.failures) report_.errors.push_back(std::move(failure.error));
    check_inputs(std::move(found.inputs));

    // Fonts read their pages, so pictures come last.
    const auto pictures = std::ranges::stable_partition(
        found.materials, [](const Input& material) { return material.kind != InputKind::picture; });
    check_materials({found.materials.begin(), pictures.begin()});
    check_materials({pictures.begin(), pictures.end()});
    report_.files_read.assign(files_read_.begin(), files_read_.end());
    return std::move(report_);
  }

 private:
  void check_inputs(std::vector<Input> inputs) {
    const Batch batch(std::move(inputs), request_.variables, loader_);
    Findings findings(batch, request_.is_strict);
    try {
      findings.warn_of_run(batch.check_names());
    } catch (const Error& error) {
      report_.errors.push_back(error);
    }
    for (const Input& input : batch.inputs()) {
      note(input.atlas.files);
      ++report_.counts[input.kind];
    }
    for_each_subject(batch, workers_, findings, [&](std::int64_t index, const Compile& compile) {
      const Subject subject = batch[index];
      if (subject.frame != nullptr) subject.input->atlas.sheet_of(*subject.frame).check();
      // The rest of an atlas is checked when it is found.
      if (is_copied(*subject.input, request_.view)) return findings.warn(index, still_warnings(subject, {}));
      const scene::Scene scene = load_and_compile(batch, subject, compile);
      note(scene.files);
      findings.warn(index, scene.warnings);
      check_pictures(scene);
      scene::check_view(scene, request_.view);
      dry_run_frames(scene, batch.frames_of(subject, scene, request_.frames), request_.view);
    });
    take(findings);
  }

  /// Those that an input has read are checked already, as it uses them.
  void check_materials(std::vector<Input> materials) {
    std::set<std::optional<FileIdentity>> read;
    for (const std::filesystem::path& path : files_read_) read.insert(identity_of(path));
    // What fails to load tells of no files, and their errors are not to be given twice.
    if (!report_.errors.empty()) {
      for (const std::filesystem::path& path : files_opened_) read.insert(identity_of(path));
    }
    std::erase_if(materials, [&](const Input& material) {
      const std::optional<FileIdentity> identity = identity_of(material.path);
      const bool is_read = identity && read.contains(identity);
      const bool is_fragment = !is_read && material.kind == InputKind::shader && !is_whole_shader(material.path);
      is_fragment ? report_.passed_over.push_back(material.path) : void(++report_.counts[material.kind]);
      return is_read || is_fragment;
    });
    if (materials.empty()) return;

    const Batch batch(std::move(materials), {}, loader_);
    Findings findings(batch, request_.is_strict);
    for_each_subject(batch, workers_, findings, [&](std::int64_t index, const Compile& compile) {
      const Subject subject = batch[index];
      if (subject.input->kind == InputKind::picture) {
        const image::SharedPicture picture = batch.still(subject);
        note(assets::files_within(*picture));
        check_picture(*picture);
        return findings.warn(index, still_warnings(subject, picture->warnings));
      }
      if (is_spare_colr_1_font(*subject.input)) {
        const Diagnostic warning{subject.input->place(), "no scene can use this font: its colours are COLR version 1"};
        return findings.warn(index, {warning});
      }
      const scene::Scene scene = load_and_compile(batch, subject, compile);
      note(scene.files);
      check_pictures(scene);
      // A shader's warnings are of the uniforms that no scene has given it.
      if (subject.input->kind == InputKind::font) findings.warn(index, scene.warnings);
    });
    take(findings);
  }

  void note(const std::vector<assets::File>& files) {
    const std::lock_guard lock(mutex_);
    for (const assets::File& file : files) files_read_.insert(file.path);
  }

  void take(const Findings& findings) {
    if (std::optional<Error> error = findings.error()) report_.errors.push_back(std::move(*error));
    std::ranges::move(findings.warnings(), std::back_inserter(report_.warnings));
  }

  const CheckRequest& request_;
  Loader& loader_;
  Workers& workers_;
  CheckReport report_;
  std::mutex mutex_;  ///< Guards what follows while workers run.
  std::set<std::filesystem::path> files_read_;
  std::set<std::filesystem::path> files_opened_;
};

}  // namespace

CheckReport check_files(const CheckRequest& request, Loader& loader, Workers& workers) {
  return Checker(request, loader, workers).check();
}

}  // namespace offstage::jobs
