#include "support/studio.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "jobs/inputs/loader.hpp"
#include "jobs/run/frame_worker.hpp"
#include "support/renderer_choice.hpp"

namespace offstage::test {
namespace {

/// Holds the one worker, and ends it while the driver is still loaded.
class SharedWorker : public testing::Environment {
 public:
  jobs::FrameWorker& get() {
    if (!worker_) worker_ = std::make_unique<jobs::FrameWorker>(chosen_renderer());
    return *worker_;
  }
  void TearDown() override { worker_.reset(); }

 private:
  std::unique_ptr<jobs::FrameWorker> worker_;
};

// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables): GoogleTest owns it.
auto* const shared_worker = static_cast<SharedWorker*>(testing::AddGlobalTestEnvironment(new SharedWorker));

/// The bits of a letter's place are its red, green and blue.
constexpr std::string_view cube_letters = "KRGYBMCW";

Levels levels_of_letter(char letter) {
  const std::size_t corner = cube_letters.find(letter);
  if (corner == std::string_view::npos) return {};
  const auto level = [&](unsigned bit) { return (corner & bit) != 0 ? 255.0 : 0.0; };
  return {level(1), level(2), level(4), 255};
}

}  // namespace

Levels Drawing::at(int x, int y) const {
  const image::Rgba8 pixel = pixels.at(static_cast<std::size_t>(y) * size.width + x);
  return {1.0 * pixel.red, 1.0 * pixel.green, 1.0 * pixel.blue, 1.0 * pixel.alpha};
}

std::string Drawing::letters() const {
  constexpr std::string_view known = ".KRGYBMCW";
  std::string text;
  for (int y = 0; y < size.height; ++y) {
    if (y > 0) text += ' ';
    for (int x = 0; x < size.width; ++x) {
      const auto* const letter = std::ranges::find(known, at(x, y), levels_of_letter);
      text += letter != known.end() ? *letter : '?';
    }
  }
  return text;
}

double Drawing::area() const {
  double sum = 0;
  for (const image::Rgba8 pixel : pixels) sum += pixel.alpha;
  return sum / 255;
}

testing::AssertionResult Drawing::has(int x, int y, const Levels& expected, double tolerance) const {
  const Levels found = at(x, y);
  const auto is_near = [&](double a, double b) { return std::abs(a - b) <= tolerance; };
  if (std::ranges::equal(found, expected, is_near)) return testing::AssertionSuccess();
  return testing::AssertionFailure() << fmt::format("pixel ({}, {}) is [{}], not [{:.1f}]", x, y,
                                                    fmt::join(found, ", "), fmt::join(expected, ", "));
}

testing::AssertionResult Drawing::matches(const Formula& expected, double tolerance) const {
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      if (testing::AssertionResult result = has(x, y, expected(x, y), tolerance); !result) return result;
    }
  }
  return testing::AssertionSuccess();
}

testing::AssertionResult Drawing::matches(const Drawing& other, double tolerance) const {
  if (size != other.size) return testing::AssertionFailure() << "the sizes differ";
  return matches([&](int x, int y) { return other.at(x, y); }, tolerance);
}

scene::Scene Studio::load(std::string_view json) const { return jobs::Loader().load(write("scene.json", json)); }

Drawing Studio::draw(std::string_view json, std::int64_t frame, const scene::View& view) const {
  return draw(load(json), frame, view);
}

Drawing Studio::draw(const scene::Scene& scene, std::int64_t frame, const scene::View& view) {
  scene::check_view(scene, view);
  const image::Bitmap& bitmap = shared_worker->get().paint(scene, frame, view);
  return {bitmap.size(), {bitmap.pixels().begin(), bitmap.pixels().end()}};
}

std::string Studio::failure(std::string_view json, const scene::View& view) const {
  std::string message = failure_of([&] { draw(json, 0, view); });
  const std::string prefix = folder().string() + '/';
  while (message.find(prefix) != std::string::npos) message.erase(message.find(prefix), prefix.size());
  return message;
}

void Studio::write_png(const std::filesystem::path& name, PixelSize size, const Formula& formula) const {
  const auto byte = [](double level) { return static_cast<std::uint8_t>(std::lround(level)); };
  image::Bitmap bitmap(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const auto [red, green, blue, alpha] = formula(x, y);
      bitmap.row(y)[x] = {byte(red), byte(green), byte(blue), byte(alpha)};
    }
  }
  write_file(*this / name, image::Encoder().encode(bitmap, {}));
}

void Studio::write_png(const std::filesystem::path& name, std::string_view letters) const {
  const std::size_t width = std::min(letters.find(' '), letters.size());
  const PixelSize size{static_cast<int>(width), static_cast<int>((letters.size() + 1) / (width + 1))};
  write_png(name, size, [&](int x, int y) { return levels_of_letter(letters.at(y * (width + 1) + x)); });
}

}  // namespace offstage::test
