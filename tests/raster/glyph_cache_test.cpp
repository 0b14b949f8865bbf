#include "raster/glyph_cache.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "base/random.hpp"
#include "support/mask.hpp"

namespace offstage::raster {
namespace {

GlyphRun::Glyph glyph_of(std::string_view data) {
  const auto outline = std::make_shared<const Path>(parse_path(data));
  return {outline, outline->bounds(), Digest::of(as_bytes(data))};
}

constexpr std::string_view square_glyph = "M0 0H1V1H0Z";
constexpr std::array alphabet{square_glyph, std::string_view("M.8 0H1L.2 1H0Z"),
                              std::string_view("M0 0H1V1H0Z M.2 .5A.3 .3 0 0 0 .8 .5A.3 .3 0 0 0 .2 .5Z")};

Bytes composed(GlyphCache& cache, const GlyphRun& run, const Affine& to_pixels, const PixelRect& area,
               const std::optional<GlyphStroke>& stroke = {}) {
  Spans spans;
  compose_glyphs(cache.place(run, stroke, to_pixels, area), stroke.has_value(), area.width, {0, area.height}, spans);
  Bytes mask(static_cast<std::size_t>(area.size().area()));
  for (const Span& span : spans.list) span.copy_to(&mask[span.y * area.width + span.x]);
  return mask;
}

TEST(GlyphCache, PutsAGlyphAtTheNearestQuarterOfAPixel) {
  GlyphCache cache;
  const GlyphRun run({{glyph_of(square_glyph), {0.125, 0.25}}}, Affine::scaling({2, 2}));
  for (const double nudge : {-0.12, 0.0, 0.12}) {
    EXPECT_EQ(composed(cache, run, Affine::translation({nudge, nudge}), {0, 0, 3, 3}),
              (Bytes{96, 128, 32, 191, 255, 64, 96, 128, 32}));
  }
}

TEST(GlyphCache, GlyphsThatTouchHaveNoSeamAndThoseThatOverlapNoMoreThanAll) {
  GlyphCache cache;
  const GlyphRun::Glyph square = glyph_of(square_glyph);
  const GlyphRun run({{square, {0, 0}}, {square, {1, 0}}, {square, {1.4, 0}}}, Affine::scaling({2.5, 1}));
  EXPECT_EQ(composed(cache, run, {}, {0, 0, 6, 1}), Bytes(6, 255));
}

TEST(GlyphCache, ContoursThatShareAnEdgeLeaveNoBlot) {
  GlyphCache cache;
  const GlyphRun run({{glyph_of("M0 0H3V1.5H0Z M1 0H4V1.5H1Z"), {}}}, {});
  EXPECT_EQ(composed(cache, run, {}, {0, 0, 4, 2}), (Bytes{255, 255, 255, 255, 128, 128, 128, 128}));
}

TEST(GlyphCache, CoversAsTheOutlinesDoWhateverItHolds) {
  constexpr PixelRect area{4, -2, 90, 50};
  GlyphCache used;
  for (std::uint64_t round = 0; round < 100; ++round) {
    std::uint64_t drawn = 0;
    const auto below = [&](int count) { return static_cast<int>(count * Seed().with(round).with(++drawn).uniform()); };
    std::vector<GlyphRun::Placed> glyphs;
    for (double x = -1; glyphs.size() < 8; x += 1.5 + below(4) / 4.0)
      glyphs.push_back({glyph_of(alphabet.at(below(3))), {x, below(5) / 4.0}});
    const double em = 4 + below(30);
    const GlyphRun run(glyphs, Affine::scaling({em, round % 4 == 0 ? -em : em}));
    const Affine to_pixels = Affine::translation({3.25, 17.5}) * Affine::rotation(90 * below(2));

    GlyphCache fresh;
    const Bytes mask = composed(used, run, to_pixels, area);
    ASSERT_EQ(mask, composed(fresh, run, to_pixels, area));
    const Bytes expected = test::mask_of(run.joined(), FillRule::nonzero, to_pixels, area);
    const auto gap = [](int a, int b) { return std::abs(a - b); };
    const auto worse = [](int a, int b) { return std::max(a, b); };
    ASSERT_LE(std::inner_product(mask.begin(), mask.end(), expected.begin(), 0, worse, gap), 4) << "round " << round;
  }
}

TEST(GlyphCache, StrokesThatMeetHaveNoSeamAndThoseThatShareAnEdgeNoBlot) {
  GlyphCache cache;
  const GlyphRun::Glyph square = glyph_of(square_glyph);
  const GlyphStroke stroke{{.width = 3}, true};
  const GlyphRun meeting({{square, {0, 0}}, {square, {1.75, 0}}}, Affine::scaling({4, 4}));
  EXPECT_EQ(composed(cache, meeting, {}, {4, 2, 3, 1}, stroke), Bytes(3, 255));
  const GlyphRun overlapping({{square, {0, 0}}, {square, {1, 0}}}, Affine::scaling({4, 4}));
  EXPECT_EQ(composed(cache, overlapping, {}, {0, -2, 8, 1}, stroke), Bytes(8, 128));
}

TEST(GlyphCache, AStrokeThatShowsWholeFollowsTheBorderOfTheInk) {
  constexpr PixelRect area{-4, -4, 90, 30};
  const GlyphRun run(
      {{glyph_of(alphabet[0]), {0, 0}}, {glyph_of(alphabet[2]), {0.75, 0.25}}, {glyph_of(alphabet[1]), {3, 0}}},
      Affine::scaling({16, 16}));
  GlyphCache cache;
  for (const LineJoin join : {LineJoin::miter, LineJoin::round}) {
    const Pen pen{.width = 1.5, .join = join};
    const Bytes mask = composed(cache, run, {}, area, GlyphStroke{pen});
    const Bytes expected = test::mask_of(*run.border(), pen, {}, area);
    EXPECT_EQ(mask[(8 - area.y) * area.width + (12 - area.x)], 0) << "the second glyph's edge lies inside the first";
    for (std::size_t i = 0; i < mask.size(); ++i) ASSERT_NEAR(mask[i], expected[i], 2) << i;
  }
}

}  // namespace
}  // namespace offstage::raster
