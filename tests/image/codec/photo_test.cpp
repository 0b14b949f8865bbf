#include <gtest/gtest.h>

#include <cmath>

#include "image/codec/decode.hpp"
#include "image/codec/exif.hpp"
#include "image/codec/formats.hpp"
#include "image/codec/thumbnail.hpp"
#include "image/photo_files.hpp"
#include "support/failure.hpp"

namespace offstage::image {
namespace {

using test::mentions;

std::string photo_refusal(ByteView file) {
  return test::failure_of([&] { decode(file); });
}

template <Alpha alpha>
int gap_from(Rgba8 color, const BasicBitmap<alpha>& bitmap) {
  return worst_gap(levels_of(bitmap), levels_of(flat(bitmap.size(), color)));
}

TEST(Photo, EveryOrientationComesOutUpright) {
  // The stored rows are 1 2 3 and 4 5 6.
  const std::array<std::array<int, 6>, 8> shown{{{1, 2, 3, 4, 5, 6},
                                                 {3, 2, 1, 6, 5, 4},
                                                 {6, 5, 4, 3, 2, 1},
                                                 {4, 5, 6, 1, 2, 3},
                                                 {1, 4, 2, 5, 3, 6},
                                                 {4, 1, 5, 2, 6, 3},
                                                 {6, 3, 5, 2, 4, 1},
                                                 {3, 6, 2, 5, 1, 4}}};
  const auto cells = [](int columns, const std::array<int, 6>& order) {
    return painted({24 * columns, 144 / columns},
                   [&](int x, int y) { return rgba(40 * order[y / 24 * columns + x / 24], 90, 90, 255); });
  };
  for (const auto write : tagged_writers) {
    for (std::uint8_t number = 1; number <= 8; ++number) {
      const Bytes file = write(cells(3, shown[0]), {number});
      const Bitmap expected = cells(number < 5 ? 3 : 2, shown[number - 1]);
      EXPECT_EQ(decode(file).size(), expected.size());
      EXPECT_LE(worst_gap(levels_of(decode(file)), levels_of(expected)), 2) << +number;
      const Bitmap small = thumbnail(file, {24, 100}, Fit::contain);
      EXPECT_EQ(small.size(), (PixelSize{24, number < 5 ? 16 : 36}));
      EXPECT_NEAR(small.row(0)[0].red, 40 * shown[number - 1][0], 2);
    }
  }
}

TEST(Photo, DamagedExifMeansUpright) {
  const Bytes exif = exif_block(6);
  for (std::size_t size = 0; size < 20; ++size) {
    EXPECT_EQ(exif_orientation(Bytes(exif.data(), exif.data() + size)), Orientation{}) << size;
  }
  Bytes astray = exif;
  std::fill_n(astray.begin() + 4, 4, 0xFF);
  EXPECT_EQ(exif_orientation(astray), Orientation{});
  EXPECT_EQ(exif_orientation(exif_block(9)), Orientation{});
}

TEST(Photo, ProfilesBecomeSrgb) {
  const Bitmap orange = flat({40, 40}, {200, 100, 50, 255});
  const Bitmap grey = flat({40, 40}, {128, 128, 128, 255});
  const Bitmap noise = noisy({40, 40}, true);
  for (const auto write : tagged_writers) {
    // By the P3 to sRGB matrix, and by sRGB's curve at 128 / 255.
    EXPECT_LE(gap_from({215, 93, 31, 255}, decode(write(orange, {1, display_p3_profile()}))), 2);
    EXPECT_LE(gap_from({215, 93, 31, 255}, thumbnail(write(orange, {1, display_p3_profile()}), {5, 5}, Fit::cover)), 2);
    EXPECT_EQ(gap_from({188, 188, 188, 255}, decode(write(grey, {1, linear_grey_profile()}))), 0);
    for (const Bytes& idle : {saved_profile(cmsCreate_sRGBProfile()), linear_grey_profile(), grey_press_profile()}) {
      EXPECT_EQ(levels_of(decode(write(noise, {1, idle}))), levels_of(decode(write(noise, {}))));
    }
  }
  const Bytes faint = tagged_png(flat({40, 40}, {120, 60, 30, 153}), {1, display_p3_profile()});
  EXPECT_LE(gap_from({215, 93, 31, 153}, decode(faint)), 1);
  EXPECT_LE(gap_from({129, 56, 19, 153}, thumbnail(faint, {5, 5}, Fit::cover)), 1);
}

TEST(Photo, InkGreyAndProgressiveJpegs) {
  const Bitmap inks = flat({40, 40}, {128, 255, 0, 204});
  EXPECT_LE(gap_from({102, 204, 0, 255}, decode(jpeg_with(inks, {}, TJPF_CMYK, TJSAMP_444, 0))), 1);
  // A lightness of 50.2 is level 119.
  const Bytes pressed = jpeg_with(inks, {1, grey_press_profile()}, TJPF_CMYK, TJSAMP_444, 0);
  EXPECT_LE(gap_from({119, 119, 119, 255}, decode(pressed)), 2);
  EXPECT_LE(gap_from({119, 119, 119, 255}, thumbnail(pressed, {4, 4}, Fit::contain)), 2);
  const Bytes grey = jpeg_with(flat({40, 40}, {70, 70, 70, 255}), {}, TJPF_RGBX, TJSAMP_GRAY, TJFLAG_PROGRESSIVE);
  EXPECT_EQ(gap_from({70, 70, 70, 255}, decode(grey)), 0);
}

TEST(Photo, ACutFileIsRefusedOrWholeAndTheLibrariesPrintNothing) {
  testing::internal::CaptureStderr();
  for (const auto write : tagged_writers) {
    const Bytes file = write(noisy({5, 5}, true), {6, display_p3_profile()});
    // Each ends with an end marker, an EXIF block or a profile.
    EXPECT_TRUE(no_cut_passes_in_silence(file, file.size() - 2));
    EXPECT_TRUE(mentions(photo_refusal(ByteView(file).first(60)), {"cut off"}));
  }
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST(Photo, WebpKeepsAlphaAndShowsTheFirstFrame) {
  const Bitmap faint = flat({4, 2}, {201, 99, 7, 3});
  EXPECT_EQ(levels_of(decode(lossless_webp(faint))), levels_of(faint));
  Encoder encoder;
  EXPECT_LE(gap_from({200, 100, 50, 153},
                     decode(encoder.encode(flat({16, 16}, {120, 60, 30, 153}), {.format = Format::webp}))),
            3);

  WebPMux* mux = WebPMuxNew();
  for (const Bytes& still : {lossless_webp(faint), lossless_webp(flat({6, 4}, {1, 2, 3, 255}))}) {
    WebPMuxFrameInfo frame{};
    frame.bitstream = {still.data(), still.size()};
    frame.id = WEBP_CHUNK_ANMF;
    frame.x_offset = frame.y_offset = 2;
    WebPMuxPushFrame(mux, &frame, 1);
  }
  const WebPMuxAnimParams looping{0xFFFFFFFF, 0};
  WebPMuxSetAnimationParams(mux, &looping);
  const auto placed = [&](int x, int y) { return x >= 2 && x < 6 && y >= 2 && y < 4 ? faint.row(0)[0] : Rgba8{}; };
  EXPECT_EQ(levels_of(decode(assembled_webp(mux))), levels_of(painted({8, 6}, placed)));
}

template <class Sample>
Bytes tiff_row_levels(int width, const TiffKind& kind, std::vector<Sample> row) {
  return levels_of(decode(tiff_with({width, 1}, kind, [&](TIFF* tiff) {
    const std::array<std::uint16_t, 4> shades{0, 10 * 257, 20 * 256, 65535};
    const std::array<std::uint16_t, 4> none{};
    if (kind.photometric == PHOTOMETRIC_PALETTE)
      TIFFSetField(tiff, TIFFTAG_COLORMAP, shades.data(), none.data(), none.data());
    if (kind.photometric == PHOTOMETRIC_YCBCR) TIFFSetField(tiff, TIFFTAG_YCBCRSUBSAMPLING, 1, 1);
    TIFFWriteScanline(tiff, row.data(), 0, 0);
  })));
}

TEST(Photo, TiffSamplesOfEveryKind) {
  using Words = std::vector<std::uint16_t>;
  const Words straight{EXTRASAMPLE_UNASSALPHA};
  const Words associated{EXTRASAMPLE_ASSOCALPHA};
  EXPECT_EQ(tiff_row_levels(1, {PHOTOMETRIC_RGB, 8, 4, straight}, Bytes{201, 99, 7, 3}), (Bytes{201, 99, 7, 3}));
  EXPECT_EQ(tiff_row_levels(1, {PHOTOMETRIC_RGB, 8, 4}, Bytes{201, 99, 7, 3}), (Bytes{201, 99, 7, 3}));
  EXPECT_EQ(tiff_row_levels(1, {PHOTOMETRIC_RGB, 8, 4, {EXTRASAMPLE_UNSPECIFIED}}, Bytes{1, 2, 3, 4}),
            (Bytes{1, 2, 3, 255}));
  EXPECT_EQ(tiff_row_levels(1, {PHOTOMETRIC_RGB, 8, 4, associated}, Bytes{51, 20, 0, 51}), (Bytes{255, 100, 0, 51}));
  EXPECT_EQ(tiff_row_levels(1, {PHOTOMETRIC_RGB, 16, 4, associated, "wb"}, Words{402, 198, 14, 510}),
            (Bytes{201, 99, 7, 2}));
  EXPECT_EQ(tiff_row_levels(1, {PHOTOMETRIC_MINISBLACK, 16, 2, straight, "w8"}, Words{25829, 65535}),
            (Bytes{101, 101, 101, 255}));
  EXPECT_EQ(tiff_row_levels(2, {PHOTOMETRIC_MINISWHITE, 1, 1}, Bytes{0x80}), (Bytes{0, 0, 0, 255, 255, 255, 255, 255}));
  EXPECT_EQ(tiff_row_levels(2, {PHOTOMETRIC_PALETTE, 2, 1}, Bytes{0x60}), (Bytes{10, 0, 0, 255, 20, 0, 0, 255}));
  EXPECT_EQ(tiff_row_levels(1, {PHOTOMETRIC_SEPARATED, 8, 5, straight}, Bytes{127, 0, 255, 51, 9}),
            (Bytes{102, 204, 0, 9}));
  EXPECT_EQ(tiff_row_levels(1, {PHOTOMETRIC_YCBCR}, Bytes{77, 128, 128}), (Bytes{77, 77, 77, 255}));
  EXPECT_TRUE(
      mentions(test::failure_of([] { tiff_row_levels(1, {PHOTOMETRIC_MINISBLACK, 32, 1}, Bytes(4)); }), {"16 bits"}));
}

TEST(Photo, TiffTilesInPlanes) {
  const auto level = [](int x, int y, int plane) { return static_cast<std::uint8_t>(x + 3 * y + 50 * plane); };
  const Bytes file = tiff_with({21, 35}, {}, [&](TIFF* tiff) {
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_SEPARATE);
    TIFFSetField(tiff, TIFFTAG_TILEWIDTH, 16);
    TIFFSetField(tiff, TIFFTAG_TILELENGTH, 16);
    for (int tile = 0; tile < 18; ++tile) {
      Bytes levels(256);
      for (int i = 0; i < 256; ++i) levels[i] = level(tile % 2 * 16 + i % 16, tile / 2 % 3 * 16 + i / 16, tile / 6);
      TIFFWriteEncodedTile(tiff, tile, levels.data(), 256);
    }
  });
  const auto pixel = [&](int x, int y) { return Rgba8{level(x, y, 0), level(x, y, 1), level(x, y, 2), 255}; };
  EXPECT_EQ(levels_of(decode(file)), levels_of(painted({21, 35}, pixel)));
}

TEST(Photo, TiffClaimsAreChecked) {
  const auto claiming = [](PixelSize size) {
    return tiff_with(size, {}, [](TIFF* tiff) { TIFFWriteEncodedStrip(tiff, 0, Bytes(30).data(), 30); });
  };
  EXPECT_TRUE(mentions(photo_refusal(claiming({20'000, 20'000})), {"20000 x 20000", "limit"}));
  EXPECT_TRUE(mentions(photo_refusal(claiming({10, 2})), {"TIFF", "damaged"}));
}

TEST(Thumbnail, Sizes) {
  EXPECT_EQ(thumbnail_size({4000, 3000}, {{320, 320}, Fit::contain}), (PixelSize{320, 240}));
  EXPECT_EQ(thumbnail_size({50, 100}, {{90, 5}, Fit::contain}), (PixelSize{3, 5}));
  EXPECT_EQ(thumbnail_size({630, 410}, {{96, 96}, Fit::contain}), (PixelSize{96, 62}));
  EXPECT_EQ(thumbnail_size({30, 20}, {{96, 96}, Fit::contain}), (PixelSize{30, 20}));
  EXPECT_EQ(thumbnail_size({30, 20}, {{96, 50}, Fit::cover}), (PixelSize{96, 50}));
  const Bitmap wide = thumbnail(tagged_png(flat({40'000, 3}, {9, 8, 7, 255}), {}), {100, 100}, Fit::contain);
  EXPECT_EQ(levels_of(wide), levels_of(flat({100, 1}, {9, 8, 7, 255})));
}

TEST(Thumbnail, AReducedJpegDoesNotShift) {
  // One pixel past whole blocks, and read at a quarter. Lanczos leaves waves this long as they are.
  constexpr PixelSize size{1801, 1201};
  const auto wave = [](double at) { return static_cast<int>(std::lround(128 + 100 * std::sin(at / 30))); };
  const Bytes file =
      tagged_jpeg(painted(size, [&](int x, int y) { return rgba(wave(x + 0.5), wave(y + 0.5), 128, 255); }), {});
  for (const Fit fit : {Fit::contain, Fit::cover}) {
    const Bitmap small = thumbnail(file, {150, 150}, fit);
    const double left = fit == Fit::cover ? 300 : 0;
    for (int i = 3; i < small.height() - 3; ++i) {
      const int x = small.width() - 1 - i;
      EXPECT_NEAR(small.row(i)[x].red, wave(left + (x + 0.5) * (size.width - 2 * left) / small.width()), 2);
      EXPECT_NEAR(small.row(i)[x].green, wave((i + 0.5) * size.height / small.height()), 2);
    }
  }
}

TEST(Thumbnail, HiddenColourLeavesNoFringe) {
  const Bytes file = tiff_with({40, 1}, {.samples = 4, .extras = {EXTRASAMPLE_UNASSALPHA}}, [](TIFF* tiff) {
    const auto pixel = [](int x, int) { return x < 21 ? rgba(255, 0, 0, 255) : rgba(0, 255, 0, 0); };
    TIFFWriteScanline(tiff, levels_of(painted({40, 1}, pixel)).data(), 0, 0);
  });
  const Bitmap small = thumbnail(file, {7, 7}, Fit::contain);
  for (const Rgba8 pixel : small.pixels()) EXPECT_EQ(pixel, (Rgba8{pixel.alpha, 0, 0, pixel.alpha}));
  EXPECT_NEAR(small.row(0)[3].alpha, 175, 15);
}

TEST(Thumbnail, KnowsPictures) {
  for (const char* name : {"a.JPG", "x/a.b.Tiff", "a.webp"}) EXPECT_TRUE(is_picture_name(name)) << name;
  for (const char* name : {"png", "a.txt", "a.png/b", "a."}) EXPECT_FALSE(is_picture_name(name)) << name;
  for (const auto write : tagged_writers) EXPECT_TRUE(is_picture(ByteView(write(noisy({2, 2}, true), {})).first(32)));
  EXPECT_FALSE(is_picture(as_bytes("RIFF....WAVEfmt and so on, and so on")));
  EXPECT_FALSE(is_picture({}));
}

}  // namespace
}  // namespace offstage::image
