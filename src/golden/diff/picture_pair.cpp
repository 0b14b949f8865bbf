#include "golden/diff/picture_pair.hpp"

#include <algorithm>
#include <future>
#include <iterator>
#include <utility>

#include "assets/picture.hpp"
#include "base/files.hpp"
#include "image/alpha.hpp"
#include "image/codec/decode.hpp"
#include "image/codec/png/png_chunks.hpp"
#include "image/codec/stored_picture.hpp"
#include "image/color/color_profile.hpp"
#include "jobs/failure.hpp"
#include "jobs/plan/output_pattern.hpp"
#include "jobs/plan/write_guard.hpp"

namespace offstage::golden {
namespace {

namespace fs = std::filesystem;

/// One file of a pair. It holds nothing until it is read and decoded.
struct Side {
  fs::path path;
  Bytes file;
  image::StoredPicture picture;
  image::DeepPixels deep;
  bool is_plain_png = false;
  bool is_converted = false;
  std::optional<Error> error;

  image::Comparand comparand() const { return {picture.bitmap, deep}; }

  void read() noexcept {
    attempt([&] { file = read_file(path); });
  }

  void decode(const image::DecodeOptions& options) noexcept {
    attempt([&] {
      picture = image::read_stored(file, options);
      if (picture.is_rounded) deep = image::read_deep(file, options);
      is_plain_png = image::is_png(file) && picture.colors.empty() && picture.orientation == image::Orientation{} &&
                     !picture.has_more_frames && picture.warnings.empty();
    });
  }

  void convert_to_srgb() noexcept {
    attempt([&] {
      if (picture.colors.empty()) return;
      std::function<image::DeepPixels()> whole;
      if (!deep.empty()) whole = [&] { return std::move(deep); };
      is_converted = image::convert_to_srgb(picture.bitmap.pixels(), picture.colors, picture.warnings, whole);
    });
  }

  void turn_upright() {
    deep = image::upright(std::move(deep), picture.bitmap.size(), picture.orientation);
    picture.bitmap = image::upright(std::move(picture.bitmap), picture.orientation);
  }

  template <class Step>
  void attempt(const Step& step) noexcept {
    try {
      if (!error) step();
    } catch (...) {
      error = jobs::current_error().at({.file = path.string()});
    }
  }
};

Bytes encoded(image::StraightBitmap bitmap, image::Format format) {
  image::Encoder encoder;
  const ByteView file = encoder.encode(image::premultiplied(std::move(bitmap)), {.format = format});
  return {file.begin(), file.end()};
}

/// The file itself if a browser shows it as it is read here.
Bytes as_png(const Side& side, const image::DecodeOptions& options) {
  if (side.is_plain_png) return side.file;
  return encoded(image::decode(side.file, options), image::Format::png);
}

class PairJudge {
 public:
  PairJudge(const PicturePair& pair, const DiffOptions& options, PairResult& result)
      : options_(options),
        test_(result.test),
        warnings_(result.warnings),
        first_{pair.expected},
        second_{pair.actual} {}

  void judge_unpaired(bool has_expected) {
    Side& only = has_expected ? first_ : second_;
    only.read();
    only.decode(options_.decoding);
    throw_errors();
    test_.status = has_expected ? Status::failed : Status::missing;
    test_.note = fmt::format("only the {} folder has it", has_expected ? "first" : "second");
    if (!options_.evidence_sink) return;
    Evidence evidence;
    (has_expected ? evidence.expected : evidence.actual) = as_png(only, options_.decoding);
    options_.evidence_sink(test_, std::move(evidence));
  }

  void judge(const std::optional<DifferenceFile>& output) {
    load();
    const Side& second = is_same_file_ ? first_ : second_;
    test_.comparison = image::compare(first_.comparand(), second.comparand(), options_.tolerance);
    const bool passed = test_.comparison->passed();
    test_.status = passed ? Status::passed : Status::failed;
    if (!is_same_file_) mind_further_frames(passed);

    const auto difference = [&](image::Format format) {
      return encoded(image::difference_picture(first_.comparand(), second.comparand(), options_.tolerance), format);
    };
    Bytes png;
    if (output && !(passed && output->only_on_failure)) {
      Bytes file = difference(output->format);
      write_file(output->path, file);
      if (output->format == image::Format::png) png = std::move(file);
    }
    if (passed || !options_.evidence_sink) return;
    if (png.empty()) png = difference(image::Format::png);
    options_.evidence_sink(test_,
                           {as_png(first_, options_.decoding), as_png(second, options_.decoding), std::move(png)});
  }

 private:
  template <class Step>
  void on_both(const Step& step) {
    // With both policies, a thread that cannot start is no failure.
    const std::launch when =
        options_.uses_two_threads ? std::launch::async | std::launch::deferred : std::launch::deferred;
    std::future<void> other = std::async(when, [&] { step(second_); });
    step(first_);
    other.get();
  }

  void load() {
    on_both([](Side& side) { side.read(); });
    is_same_file_ = !first_.error && !second_.error && as_text(first_.file) == as_text(second_.file);
    if (is_same_file_) first_.decode(options_.decoding);
    if (!is_same_file_ || first_.error) on_both([&](Side& side) { side.decode(options_.decoding); });
    throw_errors();
    if (!is_same_file_) make_comparable();
    for (Side* side : {&first_, &second_}) {
      side->turn_upright();
      std::ranges::move(assets::picture_warnings(side->path, side->picture.warnings), std::back_inserter(warnings_));
    }
  }

  /// Values that mean the same are left as they are stored, since converting them could hide a change.
  void make_comparable() {
    if (first_.picture.alpha != second_.picture.alpha) {
      Side& multiplied = first_.picture.alpha == image::Alpha::premultiplied ? first_ : second_;
      image::unpremultiply(multiplied.picture.bitmap.pixels());
    }
    if (first_.picture.colors == second_.picture.colors) return;
    on_both([](Side& side) { side.convert_to_srgb(); });
    throw_errors();
    // A conversion gives 8 bits.
    if (first_.is_converted || second_.is_converted) first_.deep = second_.deep = {};
  }

  void throw_errors() const {
    std::vector<Error> errors;
    for (const Side* side : {&first_, &second_}) {
      if (side->error) errors.push_back(*side->error);
    }
    if (!errors.empty()) throw jobs::joined(errors);
  }

  void mind_further_frames(bool passed) {
    for (const Side* side : {&first_, &second_}) {
      if (!side->picture.has_more_frames) continue;
      if (passed) {
        throw bad_input(
            "only the first of its frames or pages can be compared, and the files' bytes differ; "
            "save each frame as a picture, and compare the folders")
            .at({.file = side->path.string()});
      }
      test_.note = "only the first frame was compared";
    }
  }

  const DiffOptions& options_;
  TestResult& test_;
  std::vector<Diagnostic>& warnings_;
  Side first_;
  Side second_;
  bool is_same_file_ = false;  ///< Byte for byte, so that only the first is decoded.
};

}  // namespace

std::optional<DifferenceFile> difference_file(const PicturePair& pair, const fs::path& path) {
  if (path.empty()) return std::nullopt;
  const image::Format format = jobs::format_of(path.native());
  jobs::WriteGuard({pair.expected, pair.actual}).admit_picture(path);
  return DifferenceFile{path, format};
}

PairResult compare_pair(const PicturePair& pair, const DiffOptions& options,
                        const std::optional<DifferenceFile>& difference) {
  PairResult result{{.name = pair.name, .input = pair.actual, .golden = pair.expected}};
  try {
    PairJudge judge(pair, options, result);
    pair.has_expected&& pair.has_actual ? judge.judge(difference) : judge.judge_unpaired(pair.has_expected);
  } catch (...) {
    result.test.status = Status::error;
    result.test.error = jobs::current_error().at({.file = pair.actual.string()});
  }
  return result;
}

}  // namespace offstage::golden
