#include "cli/args/tolerance_flags.hpp"

#include <algorithm>
#include <limits>
#include <memory>

#include "base/limits.hpp"
#include "base/strings/spelling.hpp"
#include "cli/args/shared_flags.hpp"
#include "golden/diff/picture_pair.hpp"

namespace offstage::cli {
namespace {

std::optional<double> read_fraction(const Arguments& arguments, std::string_view flag) {
  const std::optional<double> number = arguments.number(flag);
  if (number > 1) throw bad_value(flag, arguments.all(flag).front(), "expected a number from 0 to 1, such as 0.05");
  return number;
}

PixelRect ignored_rectangle(std::string_view value) {
  constexpr std::string_view form = "x,y,w,h in whole pixels from the top-left, such as 10,20,100,30";
  const std::vector<std::int64_t> numbers =
      whole_numbers("--ignore", value, ',', limits::picture_pixels, form, Sign::any);
  if (numbers.size() != 4) throw bad_value("--ignore", value, fmt::format("expected {}", form));
  const auto at = [&](std::size_t index) { return static_cast<int>(numbers[index]); };
  const PixelRect rect{at(0), at(1), at(2), at(3)};
  if (rect.empty()) throw bad_value("--ignore", value, "its width and height must be at least 1");
  return rect;
}

}  // namespace

std::vector<Flag> tolerance_flags() {
  return {{"--max-delta", "D", "Forgive a pixel whose channels all differ by at most D, from 0 to 255"},
          {"--max-pixels", "N", "Allow N different pixels"},
          {"--max-ratio", "R", "Allow this share of the pixels, from 0 to 1. With --max-pixels, the smaller holds"},
          {.name = "--preset",
           .value = "TOOL",
           .help = "Count the pixels that pixelmatch, playwright or odiff would",
           .choices = {"pixelmatch", "playwright", "odiff"}},
          {"--threshold", "T", "Forgive this distance between colours, from 0 to 1, in place of the preset's"},
          {"--ignore", "X,Y,W,H", "Leave out this rectangle. Repeats", Times::repeated},
          {"--mask", "FILE", "Leave out the pixels where this picture is not transparent"}};
}

image::Tolerance read_tolerance(const Arguments& arguments) {
  image::Tolerance tolerance;
  if (const auto delta = arguments.integer("--max-delta", 0, 255)) tolerance.max_delta = static_cast<int>(*delta);
  tolerance.max_pixels = arguments.integer("--max-pixels", 0, std::numeric_limits<int>::max());
  tolerance.max_ratio = read_fraction(arguments, "--max-ratio");
  tolerance.threshold = read_fraction(arguments, "--threshold");
  const std::optional<std::string> preset = arguments.text("--preset");
  if (preset == "pixelmatch") tolerance.preset = image::Preset::pixelmatch;
  if (preset == "playwright") tolerance.preset = image::Preset::playwright;
  if (preset == "odiff") tolerance.preset = image::Preset::odiff;
  for (const std::string& value : arguments.all("--ignore")) tolerance.ignored.push_back(ignored_rectangle(value));
  if (const auto mask = arguments.text("--mask")) {
    if (mask->empty()) throw bad_value("--mask", "", "expected a picture's name");
    tolerance.mask =
        std::make_shared<const image::StraightBitmap>(golden::read_mask(*mask, read_asset_options(arguments)));
  }
  return tolerance;
}

void note_mask(const Arguments& arguments, const image::Tolerance& tolerance, golden::Results& results) {
  if (!tolerance.mask) return;
  const Place place{.file = arguments.all("--mask").back()};
  results.files_read.insert(place.file);
  if (std::ranges::count(tolerance.mask->pixels(), 0, &image::Rgba8::alpha) == 0)
    results.warnings.push_back({place, "this mask has no transparent pixel, so all that it covers is ignored"});
  const PixelSize size = tolerance.mask->size();
  const auto misfit = std::ranges::find_if(results.tests, [&](const golden::TestResult& test) {
    return test.comparison && test.comparison->expected_size != size && test.comparison->actual_size != size;
  });
  if (misfit == results.tests.end()) return;
  const PixelSize other = misfit->comparison.value_or(image::Comparison{}).actual_size;
  results.warnings.push_back(
      {place, fmt::format("this mask is {}x{}, and {} is {}x{}; it is laid at the top-left corner", size.width,
                          size.height, in_quotes(misfit->name), other.width, other.height)});
}

}  // namespace offstage::cli
