#include "golden/diff/picture_pair.hpp"

#include <algorithm>
#include <cmath>
#include <future>
#include <iterator>
#include <utility>

#include "assets/pictures/picture.hpp"
#include "assets/pictures/svg_picture.hpp"
#include "base/io/files.hpp"
#include "base/strings/spelling.hpp"
#include "golden/reports/phrases.hpp"
#include "image/alpha.hpp"
#include "image/codec/decode.hpp"
#include "image/codec/player.hpp"
#include "image/codec/png/png_chunks.hpp"
#include "image/codec/reel.hpp"
#include "image/codec/stored_picture.hpp"
#include "image/color/color_profile.hpp"
#include "image/svg/svg_source.hpp"
#include "jobs/failure.hpp"
#include "jobs/plan/output_pattern.hpp"
#include "jobs/plan/write_guard.hpp"

namespace offstage::golden {
namespace {

namespace fs = std::filesystem;

/// One file of a pair. It holds nothing until it is read and decoded.
struct Side {
  fs::path path;
  const Bytes* given = nullptr;
  Bytes file;
  image::StoredPicture picture;
  image::DeepPixels deep;
  bool is_plain_png = false;
  bool is_converted = false;
  std::optional<Error> error;
  std::optional<image::Timeline> timeline;  ///< Of an animation, whose `picture` is then one frame.
  std::optional<image::Player> player;

  std::int64_t frame_count() const { return timeline ? timeline->count() : 1; }
  image::Comparand comparand() const { return {picture.bitmap, deep}; }

  void read() noexcept {
    attempt([&] { file = given != nullptr ? *given : read_file(path); });
  }

  void decode(const assets::Options& reading) noexcept {
    attempt([&] {
      if (image::is_svg(file)) {
        picture.bitmap = assets::svg_pixels(file, path, reading, picture.warnings);
        return;
      }
      const image::DecodeOptions options{.ccz_key = reading.ccz_key};
      picture = image::read_stored(file, options);
      if (picture.is_rounded) deep = image::read_deep(file, options);
      is_plain_png = image::is_png(file) && picture.colors.empty() && picture.orientation == image::Orientation{} &&
                     !picture.has_more_frames && picture.warnings.empty();
      if (!picture.reel) return;
      timeline = picture.reel->timeline();
      image::Warnings warnings = std::move(picture.warnings);
      picture = player.emplace(file, options).frame(0);
      picture.warnings = std::move(warnings);
      deep = {};
    });
  }

  void go_to(std::int64_t frame) noexcept {
    attempt([&] {
      if (player) picture = player->frame(frame);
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
Bytes as_png(const Side& side, const assets::Options& reading) {
  if (side.is_plain_png) return side.file;
  if (side.player || image::is_svg(side.file)) return encoded(side.picture.bitmap.copy(), image::Format::png);
  return encoded(image::decode(side.file, {.ccz_key = reading.ccz_key}), image::Format::png);
}

class PairJudge {
 public:
  PairJudge(const PicturePair& pair, const DiffOptions& options, PairResult& result)
      : options_(options),
        test_(result.test),
        warnings_(result.warnings),
        first_{pair.expected, pair.expected_bytes ? &*pair.expected_bytes : nullptr},
        second_{pair.actual, pair.actual_bytes ? &*pair.actual_bytes : nullptr} {}

  void judge_unpaired(bool has_expected) {
    Side& only = has_expected ? first_ : second_;
    only.read();
    only.decode(options_.reading);
    throw_errors();
    test_.status = has_expected ? Status::failed : Status::missing;
    test_.note = unpaired_note(has_expected);
    if (!options_.evidence_sink) return;
    Evidence evidence;
    (has_expected ? evidence.expected : evidence.actual) = as_png(only, options_.reading);
    options_.evidence_sink(test_, std::move(evidence));
  }

  void judge(const std::optional<DifferenceFile>& output) {
    load();
    const Side& second = is_same_file_ ? first_ : second_;
    test_.comparison = image::compare(first_.comparand(), second.comparand(), options_.tolerance);
    if (!is_same_file_) mind_further_pages(test_.comparison->passed());
    if (!is_same_file_ && (first_.timeline || second_.timeline)) compare_frames();
    const bool passed = test_.comparison && test_.comparison->passed();
    test_.status = passed ? Status::passed : Status::failed;
    if (test_.comparison)
      test_.breakdown =
          image::break_down(first_.comparand(), second.comparand(), options_.tolerance, *test_.comparison);

    const auto difference = [&](image::Format format) {
      return encoded(
          image::difference_picture(first_.comparand(), second.comparand(), options_.tolerance, test_.breakdown),
          format);
    };
    Bytes png;
    if (output && !(passed && output->only_on_failure)) {
      Bytes file = difference(output->format);
      write_file(output->path, file);
      if (output->format == image::Format::png) png = std::move(file);
    }
    if (passed || !options_.evidence_sink) return;
    if (png.empty()) png = difference(image::Format::png);
    options_.evidence_sink(test_, {as_png(first_, options_.reading), as_png(second, options_.reading), std::move(png)});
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
    // Two SVGs may refer to files that differ.
    is_same_file_ =
        !first_.error && !second_.error && as_text(first_.file) == as_text(second_.file) && !image::is_svg(first_.file);
    if (is_same_file_) first_.decode(options_.reading);
    if (!is_same_file_ || first_.error) on_both([&](Side& side) { side.decode(options_.reading); });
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

  /// Goes on from the first frames, and stays at the first that differ. If only a time or the count does, there is no
  /// comparison of pixels to tell of.
  void compare_frames() {
    std::string timing;
    if (first_.frame_count() != second_.frame_count()) {
      timing = fmt::format("expected {}, and found {}",
                           counted(static_cast<std::size_t>(first_.frame_count()), "frame"), second_.frame_count());
    }
    image::Comparison worst = test_.comparison.value_or(image::Comparison{});
    for (std::int64_t frame = 0; frame < std::min(first_.frame_count(), second_.frame_count()); ++frame) {
      if (frame > 0)
        worst = std::max(worst, compare_frame(frame), [](const auto& one, const auto& other) {
          return std::pair(one.different_pixels, one.max_delta) < std::pair(other.different_pixels, other.max_delta);
        });
      test_.comparison = worst;
      if (!worst.passed()) {
        test_.note = fmt::format("frame {} is the first that differs{}{}", frame, timing.empty() ? "" : "; ", timing);
        return;
      }
      if (timing.empty()) timing = timing_of(frame);
    }
    test_.note = timing;
    if (!timing.empty()) test_.comparison.reset();
    if (first_.timeline && second_.timeline && first_.timeline->plays != second_.timeline->plays) {
      const auto times = [](int plays) {
        return plays == 0 ? "for ever" : counted(static_cast<std::size_t>(plays), "time");
      };
      warnings_.push_back({{.file = second_.path.string()},
                           fmt::format("it plays {}, and the first picture plays {}", times(second_.timeline->plays),
                                       times(first_.timeline->plays))});
    }
  }

  image::Comparison compare_frame(std::int64_t frame) {
    for (Side* side : {&first_, &second_}) side->go_to(frame);
    throw_errors();
    make_comparable();
    for (Side* side : {&first_, &second_}) side->turn_upright();
    return image::compare(first_.comparand(), second_.comparand(), options_.tolerance);
  }

  /// Nothing if the two files show the frame equally long.
  std::string timing_of(std::int64_t frame) const {
    if (!first_.timeline || !second_.timeline) return {};
    const double expected = 1000 * first_.timeline->seconds_of(frame);
    const double actual = 1000 * second_.timeline->seconds_of(frame);
    // A WebP counts in whole milliseconds, and an APNG in any fraction.
    if (std::abs(expected - actual) < 0.99) return {};
    return fmt::format("frame {} lasts {:g} ms, and {:g} ms were expected", frame, actual, expected);
  }

  void mind_further_pages(bool passed) {
    for (const Side* side : {&first_, &second_}) {
      if (!side->picture.has_more_frames) continue;
      if (passed) {
        throw bad_input(
            "only the first of its pages or frames can be compared, and the files' bytes differ; "
            "save each as a picture, and compare the folders")
            .at({.file = side->path.string()});
      }
      test_.note = "only the first page was compared";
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

image::StraightBitmap read_mask(const fs::path& path, const assets::Options& reading) {
  reading.root.require(path);
  Side side{path};
  side.read();
  side.decode(reading);
  if (side.error) throw Error(*side.error);
  side.turn_upright();
  return std::move(side.picture.bitmap);
}

PairResult compare_pair(const PicturePair& pair, const DiffOptions& options,
                        const std::optional<DifferenceFile>& difference) {
  PairResult result{{.name = pair.name, .input = pair.actual, .golden = pair.expected}};
  try {
    PairJudge judge(pair, options, result);
    if (pair.has_expected && pair.has_actual) {
      judge.judge(difference);
    } else {
      judge.judge_unpaired(pair.has_expected);
    }
  } catch (...) {
    result.test.status = Status::error;
    result.test.error = jobs::current_error().at({.file = pair.actual.string()});
  }
  return result;
}

}  // namespace offstage::golden
