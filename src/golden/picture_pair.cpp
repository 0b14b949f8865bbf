#include "golden/picture_pair.hpp"

#include <algorithm>
#include <future>
#include <utility>

#include "base/files.hpp"
#include "image/alpha.hpp"
#include "image/png_chunks.hpp"
#include "image/stored_picture.hpp"
#include "jobs/failure.hpp"
#include "jobs/file_identity.hpp"
#include "jobs/output_pattern.hpp"

namespace offstage::golden {
namespace {

namespace fs = std::filesystem;

/// One file of a pair. It holds nothing until it is read and decoded.
struct Side {
  fs::path path;
  Bytes file;
  image::StoredPicture picture;
  image::DeepPixels deep;
  std::optional<Error> error;

  image::Comparand comparand() const { return {picture.bitmap, deep}; }

  void read() noexcept {
    attempt([&] { file = read_file(path); });
  }

  void decode(const image::DecodeOptions& options) noexcept {
    attempt([&] {
      picture = image::read_stored(file, options);
      if (picture.is_rounded) deep = image::read_deep(file, options);
    });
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

/// The file itself if a viewer would show its stored values.
Bytes as_png(const Side& side) {
  const image::StoredPicture& picture = side.picture;
  const bool is_plain = picture.profile.empty() && picture.orientation == image::Orientation{};
  if (image::is_png(side.file) && is_plain && !picture.has_more_frames) return side.file;
  image::StraightBitmap copy(picture.bitmap.size());
  std::ranges::copy(picture.bitmap.pixels(), copy.pixels().begin());
  return encoded(std::move(copy), image::Format::png);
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
    (has_expected ? evidence.expected : evidence.actual) = as_png(only);
    options_.evidence_sink(test_, std::move(evidence));
  }

  void judge(const std::optional<DifferenceFile>& output) {
    load();
    const Side& second = is_same_file_ ? first_ : second_;
    test_.comparison = image::compare(first_.comparand(), second.comparand(), options_.tolerance);
    const bool passed = test_.comparison->passed();
    test_.status = passed ? Status::passed : Status::failed;
    if (!is_same_file_) mind_what_is_not_compared(passed);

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
    options_.evidence_sink(test_, {as_png(first_), as_png(second), std::move(png)});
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
    if (is_same_file_ || first_.picture.alpha == second_.picture.alpha) return;
    Side& multiplied = first_.picture.alpha == image::Alpha::premultiplied ? first_ : second_;
    image::unpremultiply(multiplied.picture.bitmap.pixels());
  }

  void throw_errors() const {
    std::vector<Error> errors;
    for (const Side* side : {&first_, &second_}) {
      if (side->error) errors.push_back(*side->error);
    }
    if (!errors.empty()) throw jobs::joined(errors);
  }

  void mind_what_is_not_compared(bool passed) {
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
    const auto warn = [&](std::string_view what) {
      warnings_.push_back({{.file = second_.path.string()},
                           fmt::format("its {} is not that of {}; the stored values were compared without it", what,
                                       first_.path.string())});
    };
    if (first_.picture.profile != second_.picture.profile) warn("colour profile");
    if (first_.picture.orientation != second_.picture.orientation) warn("orientation");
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
  const std::optional<jobs::FileIdentity> identity = jobs::identity_of(path);
  if (identity && (identity == jobs::identity_of(pair.expected) || identity == jobs::identity_of(pair.actual))) {
    throw bad_input("the output would overwrite an input").at({.file = path.string()});
  }
  return DifferenceFile{path, jobs::format_of(path.native())};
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
