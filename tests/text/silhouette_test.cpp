#include "geometry/silhouette.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>
#include <numeric>

#include "support/mask.hpp"
#include "text/font/font_file.hpp"

namespace offstage::text {
namespace {

GlyphRun run_of(std::string_view data) {
  const auto outline = std::make_shared<const Path>(parse_path(data));
  return {{{{outline, outline->bounds(), {}}, {}}}, {}};
}

std::vector<std::uint8_t> coverage_of(const Path& path, const std::variant<FillRule, Pen>& style) {
  constexpr int side = 400;
  return test::mask_of(path, style, {{100, 0}, {0, 100}, {100, 200}}, {0, 0, side, side});
}

/// From the area of a thin stroke.
double border_length(std::string_view data) {
  constexpr double width = 0.02;
  const auto mask = coverage_of(silhouette(run_of(data)), Pen{width});
  return std::accumulate(mask.begin(), mask.end(), 0.0) / 255 / (100 * 100) / width;
}

TEST(Silhouette, IsTheBorderOfTheUnion) {
  constexpr double pi = std::numbers::pi;
  const std::vector<std::pair<std::string_view, double>> cases{
      {"M0 0H1V1H0Z M0 0H1V1H0Z", 4},                          // Twice over.
      {"M0 0H1V1H0Z M.2 .2H.8V.8H.2Z", 4},                     // One inside the other.
      {"M0 0H1V1H0Z M.2 .2V.8H.8V.2Z", 6.4},                   // A hole.
      {"M0 0H.2V1H0Z M0 0H1V.2H0Z", 4},                        // Edges along each other.
      {"M0 0H.5V1H0Z M.5 0H1V1H.5Z", 4},                       // Side by side.
      {"M0 0H.5V1H0Z M.5 0V1H1V0Z", 4},                        // The same, wound opposite ways.
      {"M0 0H1V.2H.1V.1H.2V1H0Z", 4},                          // A loop at an inner corner.
      {"M0 0H1V1H0Z M.2 .2V.8H.8V.2Z M.1 .4H.9V.6H.1Z", 7.2},  // A bar across a hole.
      {"M0 0H.3L.6 .4H.3Z M.15 .2H.45L.9 .8H.6Z", 2.6},        // Slanted edges along each other.
      {"M0 0A.5 .5 0 0 1 1 0A.5 .5 0 0 1 0 0Z M.5 0A.5 .5 0 0 1 1.5 0A.5 .5 0 0 1 .5 0Z", 4 * pi / 3}};
  for (const auto& [data, expected] : cases) EXPECT_NEAR(border_length(data), expected, 0.02) << data;
}

TEST(Silhouette, OfPiledGlyphsIsClosedAndWoundOnce) {
  const auto face = read_built_in_fonts().back()->face({});
  for (std::uint32_t first = 4; first < 300; first += 3) {
    std::vector<GlyphRun::Placed> glyphs;
    for (std::uint32_t i = 0; i < 4; ++i) {
      const auto artwork = face->artwork(first + i % 3);
      glyphs.push_back({{{artwork, &artwork->outline}, artwork->outline_bounds, {}}, {0.037 * i, 0}});
    }
    const GlyphRun run(glyphs, {});
    const Path border = silhouette(run);
    EXPECT_EQ(std::ranges::count(border.verbs(), Path::Verb::move),
              std::ranges::count(border.verbs(), Path::Verb::close));
    const auto actual = coverage_of(border, FillRule::evenodd);
    const auto expected = coverage_of(run.joined(), FillRule::nonzero);
    const auto gap = [](int a, int b) { return std::abs(a - b); };
    const auto worse = [](int a, int b) { return std::max(a, b); };
    EXPECT_LE(std::inner_product(actual.begin(), actual.end(), expected.begin(), 0, worse, gap), 24) << first;
  }
}

}  // namespace
}  // namespace offstage::text
