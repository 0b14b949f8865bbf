#include <gtest/gtest.h>

#include <bit>
#include <string>
#include <vector>

#include "image/codec/decode.hpp"
#include "image/codec/reading.hpp"
#include "image/photo_files.hpp"
#include "support/failure.hpp"

// Files that a codec library misreads if it is given them as they are.
namespace offstage::image {
namespace {

std::string untidy_refusal(ByteView file) {
  return test::failure_of([&] { decode(file); });
}

Bytes with_byte_set(Bytes file, std::string_view after, std::size_t distance, std::uint8_t value) {
  file.at(as_text(file).find(after) + distance) = value;
  return file;
}

TEST(Jpeg, FieldsThatLibjpegOnlyWarnsOfAreHarmlessButHideNoDamage) {
  const Bytes colour = tagged_jpeg(noisy({24, 24}, true), {});
  const Bytes inks = jpeg_with(noisy({24, 24}, true), {}, TJPF_CMYK, TJSAMP_444, 0);
  const Bytes no_coefficients = with_byte_set(colour, "\xFF\xDA", 12, 0);
  const Bytes both = with_byte_set(no_coefficients, "JFIF", 5, 2);
  EXPECT_EQ(levels_of(decode(no_coefficients)), levels_of(decode(colour)));
  EXPECT_EQ(levels_of(decode(both)), levels_of(decode(colour)));
  EXPECT_EQ(levels_of(decode(with_byte_set(inks, "Adobe", 11, 1))), levels_of(decode(inks)));

  Bytes short_scan = both;
  short_scan.erase(short_scan.end() - 300, short_scan.end() - 2);
  EXPECT_TRUE(test::mentions(untidy_refusal(short_scan), {"damaged", "premature end"}));
}

TEST(Jpeg, LosslessIsRefusedWhateverTheLibraryCanDo) {
  const Bytes file = with_byte_set(tagged_jpeg(noisy({8, 8}, true), {}), "\xFF\xC0", 1, 0xC3);
  EXPECT_TRUE(test::mentions(untidy_refusal(file), {"kind of JPEG"}));
}

TEST(Jpeg, WithNoEndMarkerEveryScanMustBeWhole) {
  const Bytes progressive = jpeg_with(noisy({24, 24}, true), {}, TJPF_RGBX, TJSAMP_420, TJFLAG_PROGRESSIVE);
  EXPECT_TRUE(no_cut_passes_in_silence(progressive, progressive.size() - 2));

  // As a download leaves a file that it has made room for.
  Bytes unfinished = tagged_jpeg(noisy({24, 24}, true), {});
  std::fill(unfinished.end() - 900, unfinished.end(), 0);
  EXPECT_TRUE(test::mentions(untidy_refusal(unfinished), {"cut off"}));
}

TEST(Jpeg, ScansHaveALimit) {
  Bytes file = jpeg_with(flat({8, 8}, {9, 9, 9, 255}), {}, TJPF_RGBX, TJSAMP_GRAY, TJFLAG_PROGRESSIVE);
  // A scan that gives the first coefficient all its bits may come again and again.
  const std::size_t start = as_text(file).find("\xFF\xDA");
  file.at(start + 9) = 0;
  const Bytes scan(&file[start], &file[as_text(file).find("\xFF\xC4", start)]);
  file.resize(start);
  for (int i = 0; i < 501; ++i) extend(file, scan);
  EXPECT_TRUE(test::mentions(untidy_refusal(file), {"limit", "500"}));
}

TEST(Png, ANeedlessChunkMayBeDamaged) {
  const Bytes file = tagged_png(noisy({3, 3}, true), {});
  Warnings warnings;
  EXPECT_EQ(levels_of(decode(with_byte_set(file, "eXIf", 9, 9), {}, &warnings)), levels_of(noisy({3, 3}, true)));
  EXPECT_EQ(warnings, Warnings{"the checksum of its eXIf chunk is wrong, so that is not used"});
}

TEST(Tiff, ANextPageMayLieNowhere) {
  Bytes file = tagged_tiff(noisy({3, 3}, true), {});
  const std::size_t directory = little_endian(ByteView(file).subspan(4, 4));
  set_little_endian(std::span(file).subspan(directory + 2 + std::size_t{12} * file[directory], 4), 1'000'000);
  Warnings warnings;
  EXPECT_EQ(levels_of(decode(file, {}, &warnings)), levels_of(noisy({3, 3}, true)));
  EXPECT_EQ(warnings.size(), 1U);
}

/// Two pixels in a row. `more` follows the first 40 bytes of the header, or all 12.
Bytes bmp_with(std::uint32_t header_bytes, std::uint32_t depth, std::uint32_t compression,
               const std::vector<std::uint32_t>& more, const Bytes& before_pixels, const Bytes& pixels) {
  std::vector<std::uint32_t> words{0, 0, 0, header_bytes};
  if (header_bytes == 12) {
    words.insert(words.end(), {2 | 1 << 16, 1 | depth << 16});
  } else {
    words.insert(words.end(), {2, 1, 1 | depth << 16, compression, 0, 0, 0, 0, 0});
  }
  words.insert(words.end(), more.begin(), more.end());
  words[2] = static_cast<std::uint32_t>(2 + 4 * words.size() + before_pixels.size());
  Bytes file{'B', 'M'};
  for (const std::uint32_t word : words) {
    for (int shift = 0; shift < 32; shift += 8) file.push_back(static_cast<std::uint8_t>(word >> shift));
  }
  extend(file, before_pixels);
  extend(file, pixels);
  return file;
}

TEST(Bmp, EveryHeaderGivesItsColoursAndIsRefusedWhenCut) {
  const Bytes opaque{1, 2, 3, 255, 4, 5, 6, 255};
  const Bytes words{1, 2, 3, 70, 4, 5, 6, 80};
  const std::vector<std::pair<Bytes, Bytes>> cases{
      {bmp_with(12, 1, 0, {}, {3, 2, 1, 6, 5, 4}, {0x40, 0, 0, 0}), opaque},
      {bmp_with(12, 24, 0, {}, {}, {3, 2, 1, 6, 5, 4, 0, 0}), opaque},
      {bmp_with(40, 8, 0, {}, {3, 2, 1, 0}, {0, 200, 0, 0}), {1, 2, 3, 255, 0, 0, 0, 255}},
      {bmp_with(40, 24, 0, {}, {9, 9}, {3, 2, 1, 6, 5, 4, 0, 0}), opaque},
      {bmp_with(40, 32, 3, {0xFF, 0xFF00, 0xFF0000}, {}, words), opaque},
      {bmp_with(52, 32, 3, {0xFF, 0xFF00, 0xFF0000}, {}, words), opaque},
      {bmp_with(56, 32, 3, {0xFF, 0xFF00, 0xFF0000, 0xFF000000}, {}, words), words},
  };
  for (const auto& [file, levels] : cases) {
    SCOPED_TRACE(testing::PrintToString(file));
    EXPECT_EQ(untidy_refusal(file), "no error");
    EXPECT_EQ(levels_of(decode(file)), levels);
    for (std::size_t size = 2; size + 4 < file.size(); ++size) {
      EXPECT_TRUE(test::mentions(untidy_refusal(ByteView(file).first(size)), {"cut off"})) << size;
    }
  }
}

TEST(Tga, APaletteMayStartAtAnyIndex) {
  // Two pixels, and a palette of two colours that are numbered from 5.
  const Bytes file{0, 1, 1, 5, 0, 2, 0, 24, 0, 0, 0, 0, 2, 0, 1, 0, 8, 0, 3, 2, 1, 30, 20, 10, 6, 5};
  EXPECT_EQ(levels_of(decode(file)), (Bytes{10, 20, 30, 255, 1, 2, 3, 255}));
}

TEST(Gif, IsClearRoundItsFirstFrame) {
  // A screen of 2 x 1 whose background is its second colour, and a frame of one pixel of its first.
  const Bytes file{'G', 'I', 'F', '8', '9', 'a', 2, 0, 1, 0, 0x80, 1, 0, 10, 20, 30, 200, 0,
                   0,   ',', 0,   0,   0,   0,   1, 0, 1, 0, 0,    2, 2, 68, 1,  0,  ';'};
  EXPECT_EQ(levels_of(decode(file)), (Bytes{10, 20, 30, 255, 0, 0, 0, 0}));
}

/// One column, in 256 greys. Its codes are the indices themselves, and the table is never cleared, though it fills.
Bytes column_gif(const Bytes& indices, bool is_interlaced) {
  const auto low = static_cast<std::uint8_t>(indices.size());
  const auto high = static_cast<std::uint8_t>(indices.size() >> 8);
  Bytes file{'G', 'I', 'F', '8', '9', 'a', 1, 0, low, high, 0x87, 0, 0};
  for (int i = 0; i < 3 * 256; ++i) file.push_back(static_cast<std::uint8_t>(i / 3));
  extend(file, Bytes{',', 0, 0, 0, 0, 1, 0, low, high, static_cast<std::uint8_t>(is_interlaced ? 0x40 : 0), 8});
  std::uint32_t bits = 256;
  int count = 9;
  for (std::size_t i = 0; i <= indices.size(); ++i) {
    bits |= (i < indices.size() ? indices[i] : 257U) << count;
    count += std::min<int>(std::bit_width(257 + i), 12);
    for (; count >= (i < indices.size() ? 8 : 1); count -= 8, bits >>= 8)
      extend(file, Bytes{1, static_cast<std::uint8_t>(bits)});
  }
  extend(file, Bytes{0, ';'});
  return file;
}

Bytes grey_levels(const Bytes& greys) {
  return levels_of(painted({1, static_cast<int>(greys.size())},
                           [&](int, int y) { return rgba(greys[y], greys[y], greys[y], 255); }));
}

TEST(Gif, MayPutOffClearingItsTable) {
  const Bytes indices = levels_of(noisy({3'000, 1}, false));
  EXPECT_TRUE(levels_of(decode(column_gif(indices, false))) == grey_levels(indices));
}

TEST(Gif, ACodeThatIsNotYetInTheTableIsDamage) {
  Bytes file = column_gif({1, 2, 3, 4, 5, 6, 7, 8}, false);
  // This makes the third pixel's code 323.
  file.at(13 + 768 + 11 + 2 * 4 + 1) |= 0x0A;
  EXPECT_TRUE(test::mentions(untidy_refusal(file), {"corrupt"}));
}

TEST(Gif, IsInterlacedAndGrowsToHoldItsFrame) {
  Bytes file = column_gif({0, 8, 4, 2, 6, 1, 3, 5, 7, 9}, true);
  file[8] = 0;
  EXPECT_EQ(levels_of(decode(file)), grey_levels({0, 1, 2, 3, 4, 5, 6, 7, 8, 9}));
}

TEST(Gif, ALaterFrameMustNotBeCut) {
  Bytes file = column_gif({1, 2, 3, 4}, false);
  const Bytes frame(file.begin() + 13 + 768, file.end() - 1);
  file.pop_back();
  extend(file, frame);
  EXPECT_EQ(read_stored(file, {}).warnings.size(), 1U);
  EXPECT_TRUE(read_stored(file, {}).has_more_frames);
  for (std::size_t lost = 1; lost < frame.size(); ++lost) {
    EXPECT_TRUE(test::mentions(untidy_refusal(ByteView(file).first(file.size() - lost)), {"cut off"})) << lost;
  }
}

}  // namespace
}  // namespace offstage::image
