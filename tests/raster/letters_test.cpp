#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "base/random.hpp"
#include "raster/coverage.hpp"
#include "raster/letter_scanner.hpp"

namespace offstage::raster {
namespace {

GlyphRun::Glyph letter_of(std::string_view data) {
  const auto outline = std::make_shared<const Path>(parse_path(data));
  return {outline, outline->bounds(), Digest::of(as_bytes(data))};
}

constexpr std::string_view square_letter = "M0 0H1V1H0Z";
constexpr std::string_view ring_letter = "M0 0H1V1H0Z M.2 .5A.3 .3 0 0 0 .8 .5A.3 .3 0 0 0 .2 .5Z";
constexpr std::string_view slanted_letter = "M.8 0H1L.2 1H0Z";
constexpr std::array tangled_letters{
    std::string_view("M0 0L1 1V0L0 1Z"),               // It crosses itself.
    std::string_view("M0 .4H1V.6H0Z M.4 0H.6V1H.4Z"),  // Two strokes cross.
    std::string_view("M0 0H1V1H0Z M.2 .2H.8V.8H.2Z"),  // The inner one winds the same way.
    std::string_view("M0 0H.48V1H0Z M.52 0V1H1V0Z"),   // Neighbours wind opposite ways.
    std::string_view("M0 0H1V1H0Z M0 0H1V1H0Z"),       // Twice over.
};

TEST(FlatLetter, KnowsWhenASumOfAreasIsExact) {
  for (const std::string_view data : {square_letter, ring_letter, slanted_letter}) {
    EXPECT_TRUE(FlatLetter(letter_of(data), 20).is_simple()) << data;
  }
  for (const std::string_view data : tangled_letters) EXPECT_FALSE(FlatLetter(letter_of(data), 20).is_simple()) << data;

  const FlatLetter slanted(letter_of(slanted_letter), 20);
  EXPECT_FALSE(slanted.may_overlap(slanted, {0.4, 0}));
  EXPECT_TRUE(slanted.may_overlap(slanted, {0.19, 0}));
}

TEST(LetterScanner, CoversTheAreaOfASquare) {
  const GlyphRun run({{letter_of(square_letter), {0.125, 0.25}}}, Affine::scaling({2, 2}));
  std::vector<std::uint8_t> mask(9, 7);
  LetterScanner().cover(run, {}, {3, 3}, mask.data());
  EXPECT_EQ(mask, (std::vector<std::uint8_t>{96, 128, 32, 191, 255, 64, 96, 128, 32}));
}

TEST(LetterScanner, CoversAsTheJoinedOutlinesDo) {
  std::vector<GlyphRun::Glyph> alphabet;
  for (const std::string_view data : tangled_letters) alphabet.push_back(letter_of(data));
  for (const std::string_view data : {square_letter, ring_letter, slanted_letter}) {
    alphabet.insert(alphabet.end(), 4, letter_of(data));
  }
  constexpr PixelSize size{90, 50};
  LetterScanner scanner;
  for (std::uint64_t round = 0; round < 300; ++round) {
    std::uint64_t drawn = 0;
    const auto between = [&](double low, double high) {
      return low + (high - low) * Seed().with(round).with(++drawn).uniform();
    };
    std::vector<GlyphRun::Placed> letters;
    for (double x = -1; letters.size() < 8; x += between(0.3, 2)) {
      const auto& letter = alphabet[static_cast<std::size_t>(between(0, static_cast<double>(alphabet.size())))];
      letters.push_back({letter, {x, between(-0.3, 0.3)}});
    }
    const double em = round % 10 == 0 ? between(150, 400) : between(4, 40);
    const GlyphRun run(letters, Affine::scaling({em, round % 4 == 0 ? -em : em}));
    const Affine to_pixels = Affine::translation({3.3, 17.7}) * Affine::rotation(round % 2 == 0 ? 0 : between(-60, 60));

    std::vector<std::uint8_t> mask(size.area());
    std::vector<std::uint8_t> expected(size.area());
    scanner.cover(run, to_pixels, size, mask.data());
    cover(run.joined(), FillRule::nonzero, to_pixels, PixelRect::of(size), expected.data(), size.width);
    const auto gap = [](int a, int b) { return std::abs(a - b); };
    const auto worse = [](int a, int b) { return std::max(a, b); };
    ASSERT_LE(std::inner_product(mask.begin(), mask.end(), expected.begin(), 0, worse, gap), 2) << "round " << round;
    const Rect bounds = run.joined().bounds(to_pixels);
    ASSERT_NEAR(run.bounds(to_pixels).right, bounds.right, 1e-9);
    ASSERT_NEAR(run.bounds(to_pixels).top, bounds.top, 1e-9);
  }
}

}  // namespace
}  // namespace offstage::raster
