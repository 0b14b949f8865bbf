#include "offstage/compare.hpp"

#include <limits>
#include <utility>

#include "api/access.hpp"
#include "api/guard.hpp"
#include "base/limits.hpp"
#include "base/strings/spelling.hpp"
#include "golden/diff/picture_pair.hpp"

namespace offstage {
namespace {

std::optional<image::Preset> preset_of(std::string_view name) {
  if (name.empty()) return std::nullopt;
  if (name == "pixelmatch") return image::Preset::pixelmatch;
  if (name == "playwright") return image::Preset::playwright;
  if (name == "odiff") return image::Preset::odiff;
  throw bad_input(R"(preset is {}; expected "pixelmatch", "playwright" or "odiff")", in_quotes(name));
}

image::Tolerance checked(const Tolerance& given) {
  api::check_range("max_delta", given.max_delta.value_or(0), 0, 255);
  api::check_range("max_pixels", given.max_pixels.value_or(0), 0, std::numeric_limits<int>::max());
  api::check_range("max_ratio", given.max_ratio.value_or(0), 0, 1);
  api::check_range("threshold", given.threshold.value_or(0), 0, 1);
  image::Tolerance tolerance{given.max_delta, given.max_pixels, given.max_ratio, preset_of(given.preset),
                             given.threshold};
  for (const auto& [x, y, width, height] : given.ignore) {
    for (const int start : {x, y})
      api::check_range("an ignored rectangle's corner", start, -limits::picture_pixels, limits::picture_pixels);
    for (const int side : {width, height})
      api::check_range("an ignored rectangle's side", side, 1, limits::picture_pixels);
    tolerance.ignored.push_back({x, y, width, height});
  }
  return tolerance;
}

}  // namespace

struct Comparison::State {
  golden::PairResult result;  ///< It has no error.

  /// Animations that differ only in their timing or length have none.
  image::Comparison counts() const { return result.test.comparison.value_or(image::Comparison{}); }
};

Comparison api::Access::handle(golden::PairResult result) {
  return Comparison(Handle(std::make_shared<Comparison::State>(std::move(result))));
}

bool Comparison::passed() const { return state_->result.test.comparison && state_->counts().passed(); }
std::int64_t Comparison::different_pixels() const { return state_->counts().different_pixels; }
int Comparison::max_delta() const { return state_->counts().max_delta; }
std::string Comparison::text() const {
  const golden::TestResult& test = state_->result.test;
  return test.comparison ? image::describe(*test.comparison) : test.note;
}
const std::vector<Diagnostic>& Comparison::warnings() const { return state_->result.warnings; }

struct Comparer::State {
  golden::DiffOptions options;
};

Comparer::Comparer(const Tolerance& tolerance)
    : state_(api::guarded([&] { return std::make_shared<State>(golden::DiffOptions{checked(tolerance)}); })) {}

Comparison Comparer::compare(const Picture& expected, const Picture& actual) const {
  using api::Access;
  return api::guarded([&] {
    golden::PairResult result;
    result.test.comparison =
        image::compare(Access::inside(expected), Access::inside(actual), state_->options.tolerance);
    return Access::handle(std::move(result));
  });
}

Picture Comparer::difference(const Picture& expected, const Picture& actual) const {
  using api::Access;
  return api::guarded([&] {
    const image::Comparand first = Access::inside(expected);
    const image::Comparand second = Access::inside(actual);
    const image::Tolerance& tolerance = state_->options.tolerance;
    const image::Breakdown breakdown =
        image::break_down(first, second, tolerance, image::compare(first, second, tolerance));
    return Access::handle(image::difference_picture(first, second, tolerance, breakdown));
  });
}

Comparison Comparer::compare_files(const std::filesystem::path& expected, const std::filesystem::path& actual,
                                   const std::filesystem::path& difference) const {
  return api::guarded([&] {
    const golden::PicturePair pair{actual.filename().string(), expected, actual};
    golden::PairResult result = golden::compare_pair(pair, state_->options, golden::difference_file(pair, difference));
    if (result.test.error) throw Error(*result.test.error);
    return api::Access::handle(std::move(result));
  });
}

}  // namespace offstage
