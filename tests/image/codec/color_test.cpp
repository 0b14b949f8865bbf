#include <gtest/gtest.h>

#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "image/codec/decode.hpp"
#include "image/codec/reading.hpp"
#include "image/codec/thumbnail.hpp"
#include "image/photo_files.hpp"
#include "support/failure.hpp"

// What colour tags do. The answers come from the formulas and matrices of each standard.
namespace offstage::image {
namespace {

using Chunks = std::vector<std::pair<std::string, Bytes>>;
using Samples = std::vector<std::uint16_t>;

Bytes words_of(std::initializer_list<std::uint32_t> words) {
  Bytes bytes;
  for (const std::uint32_t word : words) append_big_endian(bytes, word);
  return bytes;
}

/// One row of grey or RGB.
Bytes png_row(const Samples& samples, std::uint8_t depth, std::uint32_t channels, const Chunks& chunks) {
  Bytes header = words_of({static_cast<std::uint32_t>(samples.size()) / channels, 1});
  extend(header, Bytes{depth, static_cast<std::uint8_t>(channels - 1), 0, 0, 0});
  Bytes row{0};
  for (const std::uint16_t sample : samples) {
    if (depth == 16) row.push_back(static_cast<std::uint8_t>(sample >> 8));
    row.push_back(static_cast<std::uint8_t>(sample));
  }
  Bytes file;
  append_png_signature(file);
  append_png_chunk(file, {"IHDR", header});
  for (const auto& [type, data] : chunks) append_png_chunk(file, {type, data});
  append_png_chunk(file, {"IDAT", deflated(row, Effort::moderate)});
  append_png_chunk(file, {"IEND", {}});
  return file;
}

Bytes packed_profile(ByteView profile) {
  Bytes packed{'p', 0, 0};
  extend(packed, deflated(profile, Effort::moderate));
  return packed;
}

testing::AssertionResult shows(ByteView file, const Bytes& levels, int slack = 1, std::string_view warning = "") {
  Warnings warnings;
  const Bytes actual = levels_of(decode(file, {}, &warnings));
  if (worst_gap(actual, levels) > slack) return testing::AssertionFailure() << testing::PrintToString(actual);
  if (warnings.size() != (warning.empty() ? 0 : 1))
    return testing::AssertionFailure() << testing::PrintToString(warnings);
  return test::mentions(warnings.empty() ? "" : warnings.front(), {warning});
}

Bytes orange_png(const Chunks& chunks) { return png_row({200, 100, 50}, 8, 3, chunks); }

TEST(Color, APngTakesItsStrongestTag) {
  const Bytes as_stored{200, 100, 50, 255};
  const Bytes from_p3{215, 93, 31, 255};
  const Bytes from_linear{229, 168, 122, 255};
  const Chunks::value_type linear{"gAMA", words_of({100'000})};
  const Chunks::value_type usual{"gAMA", words_of({45'455})};
  const Chunks::value_type p3_profile{"iCCP", packed_profile(display_p3_profile())};
  EXPECT_TRUE(shows(orange_png({linear}), from_linear));
  EXPECT_TRUE(shows(png_row({9}, 8, 1, {usual}), {9, 9, 9, 255}, 0));
  EXPECT_TRUE(
      shows(orange_png({usual, {"cHRM", words_of({31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000})}}), from_p3));
  EXPECT_TRUE(shows(orange_png({linear, {"sRGB", {0}}}), as_stored, 0));
  EXPECT_TRUE(shows(orange_png({linear, p3_profile}), from_p3));
  EXPECT_TRUE(shows(orange_png({linear, {"cICP", {12, 13, 0, 1}}}), from_p3));
  EXPECT_TRUE(shows(orange_png({p3_profile, {"cICP", {1, 13, 0, 1}}}), as_stored, 0));
  EXPECT_TRUE(shows(orange_png({{"cICP", {1, 8, 0, 1}}}), from_linear));
  EXPECT_TRUE(shows(png_row({16, 89, 235}, 8, 3, {{"cICP", {1, 13, 0, 0}}}), {0, 85, 255, 255}));

  EXPECT_TRUE(shows(orange_png({p3_profile, {"cICP", {99, 13, 0, 1}}}), from_p3, 1, "cICP"));
  EXPECT_TRUE(shows(orange_png({linear, {"iCCP", {'p', 0, 0, 1, 2, 3}}}), from_linear, 1, "ICC profile is damaged"));
  EXPECT_TRUE(shows(orange_png({{"gAMA", words_of({0})}}), as_stored, 0, "gAMA"));
  EXPECT_TRUE(shows(orange_png({{"cHRM", Bytes(32)}}), as_stored, 0, "cHRM"));
}

TEST(Color, HdrKeepsTheWhiteOfPaper) {
  // 0.5081 of PQ's range is 100 nits, which is 0.4926 of 203. 0.75 of HLG's is white, and 0.5 is 0.25 of that.
  EXPECT_TRUE(shows(png_row({33'297, 65'535}, 16, 1, {{"cICP", {9, 16, 0, 1}}}),
                    {186, 186, 186, 255, 255, 255, 255, 255}, 1, "HDR"));
  EXPECT_TRUE(shows(png_row({32'768, 49'151}, 16, 1, {{"cICP", {9, 18, 0, 1}}}),
                    {137, 137, 137, 255, 255, 255, 255, 255}, 1, "HDR"));
}

Bytes linear_rgb_profile() {
  const cmsCIExyY white{0.3127, 0.3290, 1};
  const cmsCIExyYTRIPLE primaries{{0.64, 0.33, 1}, {0.3, 0.6, 1}, {0.15, 0.06, 1}};
  cmsToneCurve* curve = cmsBuildGamma(nullptr, 1);
  const std::array curves{curve, curve, curve};
  Bytes bytes = saved_profile(cmsCreateRGBProfile(&white, &primaries, curves.data()));
  cmsFreeToneCurve(curve);
  return bytes;
}

TEST(Color, SixteenBitsAreConvertedBeforeTheyAreRounded) {
  const auto light = [](int level) {
    const double share = level / 255.0;
    return static_cast<std::uint16_t>(
        std::lround(65'535 * (share <= 0.04045 ? share / 12.92 : std::pow((share + 0.055) / 1.055, 2.4))));
  };
  Samples greys;
  Samples colors;
  for (int level = 0; level < 256; ++level) {
    greys.push_back(light(level));
    colors.insert(colors.end(), {light(level), light(level / 2), light(level / 3)});
  }
  const Bytes all_greys = levels_of(painted({256, 1}, [](int x, int) { return rgba(x, x, x, 255); }));
  const Bytes all_colors = levels_of(painted({256, 1}, [](int x, int) { return rgba(x, x / 2, x / 3, 255); }));
  EXPECT_TRUE(shows(png_row(greys, 16, 1, {{"iCCP", packed_profile(linear_grey_profile())}}), all_greys, 0));
  const Bytes profile = linear_rgb_profile();
  const Bytes tiff = tiff_with({256, 1}, {.depth = 16}, [&](TIFF* file) {
    TIFFSetField(file, TIFFTAG_ICCPROFILE, static_cast<std::uint32_t>(profile.size()), profile.data());
    TIFFWriteScanline(file, Samples(colors).data(), 0, 0);
  });
  for (const Bytes& file : {png_row(colors, 16, 3, {{"iCCP", packed_profile(profile)}}),
                            png_row(colors, 16, 3, {{"gAMA", words_of({100'000})}}), tiff}) {
    EXPECT_TRUE(shows(file, all_colors, 0));
    EXPECT_EQ(levels_of(thumbnail(file, {256, 256}, Fit::contain)), all_colors);
  }
}

template <class Sample>
Bytes lab_tiff(int photometric, std::vector<Sample> pixel) {
  return tiff_with({1, 1}, {photometric, 8 * sizeof(Sample), static_cast<int>(pixel.size())},
                   [&](TIFF* tiff) { TIFFWriteScanline(tiff, pixel.data(), 0, 0); });
}

TEST(Color, LabTiffs) {
  // CSS Color 4 gives #7654cd as lab(44.36 36.05 -58.99).
  const Bytes violet{0x76, 0x54, 0xCD, 255};
  EXPECT_TRUE(shows(lab_tiff(PHOTOMETRIC_CIELAB, Bytes{255, 0, 0}), {255, 255, 255, 255}, 0));
  EXPECT_TRUE(shows(lab_tiff(PHOTOMETRIC_CIELAB, Bytes{128}), {119, 119, 119, 255}));
  EXPECT_TRUE(shows(lab_tiff(PHOTOMETRIC_CIELAB, Bytes{113, 36, 256 - 59}), violet));
  EXPECT_TRUE(shows(lab_tiff(PHOTOMETRIC_ICCLAB, Bytes{113, 128 + 36, 128 - 59}), violet));
  EXPECT_TRUE(shows(lab_tiff(PHOTOMETRIC_CIELAB, Samples{29'071, 9'229, 65'536 - 15'101}), violet, 0));
  EXPECT_TRUE(shows(lab_tiff(PHOTOMETRIC_ICCLAB, Samples{28'958, 32'768 + 9'229, 32'768 - 15'101}), violet, 0));
}

/// A colour space's number, and an interoperability index.
Bytes color_exif(std::uint32_t space, std::string_view index) {
  Bytes exif{'M', 'M', 0, 42, 0, 0, 0, 8, 0, 1};
  extend(exif, words_of({0x8769'0004, 1, 26, 0}));
  extend(exif, Bytes{0, 2});
  extend(exif, words_of({0xA001'0003, 1, space << 16, 0xA005'0004, 1, 56, 0}));
  extend(exif, Bytes{0, 1});
  extend(exif, words_of({0x0001'0002, 4, big_endian(as_bytes(index)) << 8, 0}));
  return exif;
}

TEST(Color, ExifNamesAdobeRgb) {
  const auto photo = [](const Bytes& exif, const Bytes& profile = {}) {
    const Bytes plain = tagged_jpeg(flat({1, 1}, {200, 100, 50, 255}), {1, profile});
    Bytes file{0xFF, 0xD8, 0xFF, 0xE1, 0, static_cast<std::uint8_t>(8 + exif.size()), 'E', 'x', 'i', 'f', 0, 0};
    extend(file, exif);
    extend(file, ByteView(plain).subspan(2));
    return file;
  };
  const Bytes from_adobe{227, 100, 42, 255};
  EXPECT_TRUE(shows(photo(color_exif(0xFFFF, "R03")), from_adobe, 2));
  EXPECT_TRUE(shows(photo(color_exif(2, "R98")), from_adobe, 2));
  EXPECT_TRUE(shows(orange_png({{"eXIf", color_exif(0xFFFF, "R03")}}), from_adobe));
  EXPECT_TRUE(shows(photo(color_exif(0xFFFF, "R98")), {200, 100, 50, 255}));
  EXPECT_TRUE(shows(photo(color_exif(1, "R03")), {200, 100, 50, 255}));
  EXPECT_TRUE(shows(photo(color_exif(0xFFFF, "R03"), display_p3_profile()), {215, 93, 31, 255}, 2));
}

TEST(Color, ABmpEmbedsAProfile) {
  const Bytes profile = display_p3_profile();
  Bytes file(138);
  const std::vector<std::pair<std::size_t, std::size_t>> fields{{0, 0x4D42},       {10, 138},  {14, 124},
                                                                {18, 1},           {22, 1},    {26, 0x18'0001},
                                                                {70, 0x4D42'4544}, {126, 128}, {130, profile.size()}};
  for (const auto& [at, value] : fields) set_little_endian(std::span(file).subspan(at, 4), value);
  extend(file, Bytes{50, 100, 200, 0});
  EXPECT_TRUE(shows(file, {200, 100, 50, 255}, 0, "ICC profile"));
  extend(file, profile);
  EXPECT_TRUE(shows(file, {215, 93, 31, 255}));
}

TEST(Color, AnUnusableProfileIsAWarning) {
  const Bitmap orange = flat({1, 1}, {200, 100, 50, 255});
  Bytes no_matrix = display_p3_profile();
  no_matrix.at(as_text(no_matrix).find("rXYZ")) = 'x';
  for (const auto write : tagged_writers) {
    for (const Bytes& profile : {Bytes(300, 7), no_matrix, grey_press_profile(), linear_grey_profile()}) {
      const Bytes file = write(orange, {1, profile});
      EXPECT_TRUE(shows(file, levels_of(orange), 1, "ICC profile"));
      const ThumbnailBox box{{1, 1}};
      Thumbnailer thumbnailer(file, {&box, 1});
      for (int round = 0; round < 2; ++round) thumbnailer.make(box);
      EXPECT_EQ(thumbnailer.warnings().size(), 1U);
    }
  }
  const Bytes inks = jpeg_with(flat({1, 1}, {128, 255, 0, 204}), {1, no_matrix}, TJPF_CMYK, TJSAMP_444, 0);
  EXPECT_TRUE(shows(inks, {102, 204, 0, 255}, 1, "ICC profile"));
  Bytes partless = tagged_jpeg(orange, {1, display_p3_profile()});
  partless.at(as_text(partless).find("ICC_PROFILE")) = 'X';
  EXPECT_TRUE(shows(partless, levels_of(orange), 1, "is missing"));
}

}  // namespace
}  // namespace offstage::image
