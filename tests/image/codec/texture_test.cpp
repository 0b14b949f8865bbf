#include <gtest/gtest.h>
#include <zlib.h>

#include <array>
#include <string>
#include <vector>

#include "image/codec/decode.hpp"
#include "image/pictures.hpp"
#include "support/failure.hpp"

// PVR, PKM, gzip and CCZ. The pixels that are expected are worked by hand from the formats' rules.
namespace offstage::image {
namespace {

using namespace std::string_literals;
using test::mentions;
using Key = std::array<std::uint32_t, 4>;

std::string words(const std::vector<std::uint32_t>& values) {
  std::string bytes;
  for (const std::uint32_t value : values) {
    for (unsigned shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(value >> shift);
  }
  return bytes;
}

std::string big_word(std::size_t value) {
  const std::string little = words({static_cast<std::uint32_t>(value)});
  return {little.rbegin(), little.rend()};
}

std::string pvr2(std::uint32_t flags, std::uint32_t width, std::uint32_t height, const std::string& data,
                 std::uint32_t more_levels = 0) {
  const auto length = static_cast<std::uint32_t>(data.size());
  return words({52, height, width, more_levels, flags, length, 0, 0, 0, 0, 0}) + "PVR!" + words({1}) + data;
}

std::string pvr3(const std::string& format, std::uint32_t width, std::uint32_t height, const std::string& data,
                 std::uint32_t flags = 0, const std::string& metadata = "") {
  const auto length = static_cast<std::uint32_t>(metadata.size());
  return "PVR\3" + words({flags}) + format + words({0, 0, height, width, 1, 1, 1, 1, length}) + metadata + data;
}

std::string pkm(char padded_width, char width, char height, const std::string& blocks) {
  return "PKM 10"s + std::string{0, 0, 0, padded_width, 0, 4, 0, width, 0, height} + blocks;
}

std::string deflated(const std::string& plain, int window_bits) {
  Bytes input(plain.begin(), plain.end());
  Bytes output(plain.size() * 2 + 64);
  z_stream stream{};
  deflateInit2(&stream, 6, Z_DEFLATED, window_bits, 8, Z_DEFAULT_STRATEGY);
  stream.next_in = input.data();
  stream.avail_in = static_cast<uInt>(input.size());
  stream.next_out = output.data();
  stream.avail_out = static_cast<uInt>(output.size());
  EXPECT_EQ(deflate(&stream, Z_FINISH), Z_STREAM_END);
  output.resize(stream.total_out);
  deflateEnd(&stream);
  return {output.begin(), output.end()};
}

std::string gzip(const std::string& plain) { return deflated(plain, 31); }
std::string ccz(const std::string& plain) {
  return "CCZ!\0\0\0\2\0\0\0\0"s + big_word(plain.size()) + deflated(plain, 15);
}

std::vector<std::uint32_t> key_stream(const Key& key) {
  std::vector<std::uint32_t> stream(1024);
  std::uint32_t z = 0;
  for (std::uint32_t round = 1; round <= 6; ++round) {
    const std::uint32_t sum = round * 0x9E3779B9;
    for (std::uint32_t p = 0; p < 1024; ++p) {
      const std::uint32_t y = stream[(p + 1) % 1024];
      const std::uint32_t mix = ((z >> 5) ^ (y << 2)) + ((y >> 3) ^ (z << 4));
      z = stream[p] += mix ^ ((sum ^ y) + (key[(p & 3) ^ (sum >> 2 & 3)] ^ z));
    }
  }
  return stream;
}

std::string encrypted_ccz(const std::string& plain, const Key& key) {
  const std::vector<std::uint32_t> stream = key_stream(key);
  std::string body = ccz(plain).substr(12);
  std::string checksum(4, 0);
  for (std::size_t word = 0, used = 0; word < body.size() / 4; ++word) {
    if (word > 512 && word % 64 != 0) continue;
    const std::string pad = words({stream[used++ % 1024]});
    for (std::size_t i = 0; i < 4; ++i) {
      char& byte = body[4 * word + i];
      if (word < 128) checksum[3 - i] = static_cast<char>(checksum[3 - i] ^ byte);
      byte = static_cast<char>(byte ^ pad[i]);
    }
  }
  return "CCZp\0\0\0\0"s + checksum + body;
}

Bytes levels(const std::string& file, const DecodeOptions& options = {}) {
  return levels_of(decode(as_bytes(file), options));
}

/// One channel of the pixels of a row.
std::vector<int> row_of(const std::string& file, int y, std::uint8_t Rgba8::* channel = &Rgba8::red) {
  const StraightBitmap bitmap = decode(as_bytes(file));
  std::vector<int> row;
  for (const Rgba8 pixel : bitmap.row(y)) row.push_back(pixel.*channel);
  return row;
}

std::string refusal(const std::string& file, const DecodeOptions& options = {}) {
  return test::failure_of([&] { decode(as_bytes(file), options); });
}

TEST(Pvr, BothVersionsReadEveryUncompressedFormat) {
  struct Case {
    std::uint32_t code;
    std::string format;
    std::string pixel;
    Bytes expected;
  };
  for (const auto& [code, format, pixel, expected] : std::vector<Case>{
           {0x10, "rgba\4\4\4\4", "\x34\x12", {17, 34, 51, 68}},
           {0x11, "rgba\5\5\5\1", "\x07\xFC", {255, 132, 25, 255}},
           {0x12, "rgba\10\10\10\10", "\1\2\3\4", {1, 2, 3, 4}},
           {0x13, "rgb\0\5\6\5\0"s, "\x03\xFC", {255, 130, 25, 255}},
           {0x15, "rgb\0\10\10\10\0"s, "\1\2\3", {1, 2, 3, 255}},
           {0x16, "l\0\0\0\10\0\0\0"s, "\7", {7, 7, 7, 255}},
           {0x17, "la\0\0\10\10\0\0"s, "\7\5", {7, 7, 7, 5}},
           {0x1A, "bgra\10\10\10\10", "\1\2\3\4", {3, 2, 1, 4}},
           {0x1B, "a\0\0\0\10\0\0\0"s, "\7", {0, 0, 0, 7}},
       }) {
    // Rows have no padding, so the last of 3 x 2 pixels is the last of the data.
    const std::string data = std::string(5 * pixel.size(), 0) + pixel;
    for (const std::string& file : {pvr2(code, 3, 2, data), pvr3(format, 3, 2, data)}) {
      ASSERT_EQ(decode(as_bytes(file)).size(), (PixelSize{3, 2}));
      const Bytes all = levels(file);
      EXPECT_EQ(Bytes(all.end() - 4, all.end()), expected) << code;
    }
  }
}

TEST(Pvr, HonoursLevelsFlipsAndPremultipliedAlpha) {
  const std::string grey = "l\0\0\0\10\0\0\0"s;
  EXPECT_EQ(row_of(pvr2(0x116, 2, 2, "\1\2\3\4\5", 1), 1), (std::vector{3, 4}));
  EXPECT_EQ(row_of(pvr2(0x10016, 2, 2, "\1\2\3\4"), 0), (std::vector{3, 4}));
  const std::string metadata = "mine" + words({3, 2}) + "\1\1" + "PVR\3" + words({3, 3}) + "\0\1\0"s;
  EXPECT_EQ(row_of(pvr3(grey, 2, 2, "\1\2\3\4", 0, metadata), 0), (std::vector{3, 4}));

  const auto with_flags = [](std::uint32_t flags) { return pvr3("rgba\10\10\10\10", 1, 1, "\x33\x11\0\x33"s, flags); };
  EXPECT_EQ(levels(with_flags(2)), (Bytes{255, 85, 0, 51}));
  EXPECT_EQ(levels(with_flags(0)), (Bytes{51, 17, 0, 51}));
  EXPECT_EQ(levels(with_flags(0), {.premultiplied = true}), (Bytes{255, 85, 0, 51}));
  EXPECT_EQ(levels(with_flags(2), {.premultiplied = false}), (Bytes{51, 17, 0, 51}));
}

/// A PVRTC block's colours: A is opaque black, and B opaque white.
constexpr std::uint32_t black_to_white = 0xFFFF8000;

std::string four_blocks(std::uint32_t modulation, std::uint32_t colors) {
  return words({modulation, colors, modulation, colors, modulation, colors, modulation, colors});
}

TEST(Pvrtc, MixesItsTwoColoursByEachMode) {
  EXPECT_EQ(row_of(pvr2(0x19, 4, 4, four_blocks(0xE400, black_to_white)), 1), (std::vector{0, 95, 159, 255}));
  const std::string punched = four_blocks(0xE4, black_to_white | 1);
  EXPECT_EQ(row_of(pvr3(words({3, 0}), 4, 4, punched), 0), (std::vector{0, 127, 127, 255}));
  EXPECT_EQ(row_of(pvr3(words({3, 0}), 4, 4, punched), 0, &Rgba8::alpha), (std::vector{255, 255, 0, 255}));
  EXPECT_EQ(row_of(pvr3(words({2, 0}), 4, 4, punched), 0, &Rgba8::alpha), std::vector(4, 255));
  // Alpha 5 of 7 becomes 10 of 15.
  EXPECT_EQ(levels(pvr2(0x19, 1, 1, four_blocks(0, 0x5F80))), (Bytes{255, 140, 0, 170}));

  EXPECT_EQ(row_of(pvr2(0x18, 4, 2, four_blocks(0x0D00, black_to_white)), 1), (std::vector{255, 0, 255, 255}));
  // Row 0 stores weights 0, 3, 5 and 8. A pixel between takes the mean of four neighbours, of two across, or of two
  // down.
  const auto guessed = [](std::uint32_t modulation) {
    return row_of(pvr3(words({1, 0}), 8, 1, four_blocks(modulation, black_to_white | 1)), 0);
  };
  EXPECT_EQ(guessed(0xE4), (std::vector{0, 31, 95, 63, 159, 95, 255, 63}));
  EXPECT_EQ(guessed(0xE5), (std::vector{0, 63, 95, 127, 159, 223, 255, 127}));
  EXPECT_EQ(guessed(0x1000E5), (std::vector{0, 0, 95, 0, 159, 0, 255, 0}));
}

TEST(Pvrtc, InterleavesItsBlocksAndBlendsRoundItsEdges) {
  // Of 4 x 2 blocks, the rows are 0 2 4 6 and 1 3 5 7. Only block 6 is red.
  std::string blocks;
  for (int i = 0; i < 8; ++i) blocks += words({0, i == 6 ? 0xFC00U : 0x8000U});
  const std::string file = pvr2(0x19, 16, 8, blocks);
  EXPECT_EQ(row_of(file, 2), (std::vector{127, 63, 0, 0, 0, 0, 0, 0, 0, 0, 0, 63, 127, 191, 255, 191}));
  EXPECT_EQ(row_of(file, 6), std::vector(16, 0));
}

TEST(Etc1, ReadsBothKindsOfBlockInPkmAndPvr) {
  // Red 8 beside red 4, with steps (2, 8) and (5, 17). Row 0 takes the small step, the large, and both negated.
  const std::string plain = "\x84\0\0\x04\x11\x00\x10\x10"s;
  // Red 16 above red 16 - 1, with steps (47, 183) and (2, 8).
  const std::string differential = "\x87\0\0\xE3\x00\x00\x00\x01"s;
  for (const std::string& file :
       {pkm(8, 6, 3, plain + differential), pvr3(words({6, 0}), 6, 3, plain + differential)}) {
    EXPECT_EQ(row_of(file, 0), (std::vector{138, 144, 63, 51, 255, 179}));
    EXPECT_EQ(row_of(file, 2), (std::vector{138, 138, 73, 73, 125, 125}));
  }
  const std::string alpha = pkm(4, 1, 1, differential);
  EXPECT_EQ(levels(pkm(4, 1, 1, differential), {.alpha_file = as_bytes(pkm(4, 1, 1, plain))}),
            (Bytes{255, 183, 183, 138}));
  EXPECT_TRUE(mentions(refusal(pkm(4, 2, 1, plain), {.alpha_file = as_bytes(alpha)}), {"@alpha", "2 x 1", "1 x 1"}));
}

TEST(WrappedPictures, OpenWithTheRightKeyOnly) {
  // The engine's published demo key, and words of its stream.
  const Key key{0xAAAAAAAA, 0xBBBBBBBB, 0xCCCCCCCC, 0xDDDDDDDD};
  ASSERT_EQ(key_stream(key).front(), 0xDF7145D5);
  ASSERT_EQ(key_stream(key).back(), 0x39ED9555);
  // The largest is long enough for the stream to start again.
  for (const int side : {1, 30, 200}) {
    const Bytes pixels = levels_of(noisy({side, side}, false));
    const std::string file = pvr2(0x12, side, side, {pixels.begin(), pixels.end()});
    EXPECT_EQ(levels(gzip(file)), pixels);
    EXPECT_EQ(levels(ccz(file), {.ccz_key = key}), pixels);
    const std::string secret = encrypted_ccz(file, key);
    EXPECT_EQ(levels(secret, {.ccz_key = key}), pixels);
    EXPECT_TRUE(mentions(refusal(secret), {"encrypted", "--ccz-key"}));
    EXPECT_TRUE(mentions(refusal(secret, {.ccz_key = Key{1, 2, 3, 4}}), {"--ccz-key is not this CCZ file's"}));
  }
}

TEST(GameTextures, AreRefusedWhereverTheyAreCutOff) {
  const std::string pvr = pvr2(0x12, 2, 2, std::string(16, 'x'));
  for (const std::string& file :
       {pvr, pvr3(words({3, 0}), 8, 8, four_blocks(0, 0)), pkm(4, 4, 4, std::string(8, 0)), gzip(pvr), ccz(pvr)}) {
    for (std::size_t length = 6; length < file.size(); ++length) {
      EXPECT_TRUE(mentions(refusal(file.substr(0, length)), {"cut off"})) << length;
    }
  }
}

TEST(GameTextures, NameAWrongSizeOrAnUnsupportedFormat) {
  const std::string data(16, 'x');
  EXPECT_TRUE(mentions(refusal(pvr2(0x12, 2, 3, data)), {"size", "2 x 3 takes 24 bytes", "holds 16"}));
  EXPECT_TRUE(mentions(refusal(pvr2(0x12, 2, 1, data)), {"size disagrees", "2 x 1"}));
  EXPECT_TRUE(mentions(refusal(pvr2(0x12, 60'000, 60'000, data)), {"limit"}));
  EXPECT_TRUE(mentions(refusal(pkm(4, 5, 4, data)), {"5 x 4", "disagrees"}));
  EXPECT_TRUE(mentions(refusal(ccz(data).replace(12, 4, big_word(20))), {"20 bytes", "holds 16"}));
  EXPECT_TRUE(mentions(refusal(pvr2(0x42, 2, 2, data)), {"0x42", "not supported"}));
  EXPECT_TRUE(mentions(refusal(pvr3(words({5, 0}), 4, 4, data)), {"PVRTC-II", "not supported"}));
  EXPECT_TRUE(mentions(refusal(pvr3(words({11, 0}), 4, 4, data)), {"DXT5"}));
  EXPECT_TRUE(mentions(refusal(pkm(4, 4, 4, data).replace(7, 1, "\3")), {"ETC2"}));
}

}  // namespace
}  // namespace offstage::image
