#include <gif_lib.h>
#include <gtest/gtest.h>
#include <stb_image.h>
#include <webp/decode.h>

#include <vector>

#include "image/alpha.hpp"
#include "image/codec/decode.hpp"
#include "image/codec/encode.hpp"
#include "image/codec/png/png_chunks.hpp"
#include "image/codec/reading.hpp"
#include "image/pictures.hpp"
#include "support/failure.hpp"

namespace offstage::image {
namespace {

constexpr PixelSize canvas{64, 32};
using Painting = Rgba8 (*)(int x, int y);

Bytes movie_of(const std::vector<Painting>& paintings, const EncodeOptions& options) {
  std::vector<MovieFrame> frames;
  frames.reserve(paintings.size());
  for (const Painting painting : paintings) frames.push_back(movie_frame(painted(canvas, painting), options));
  Encoder encoder;
  Bytes file;
  for (std::int64_t i = 0; i < std::ssize(frames); ++i) {
    const FrameSlot slot{i, std::ssize(frames), 1.0 / 30};
    const ByteView piece =
        encoder.encode_frame({slot.is_first() ? nullptr : &frames[i - 1], &frames[i],
                              slot.is_last() ? nullptr : &frames[i + 1], slot, has_opaque_matte(options)},
                             options);
    file.insert(file.end(), piece.begin(), piece.end());
  }
  return file;
}

struct Playback {
  std::vector<Bytes> frames;
  std::vector<int> delays;
};

/// giflib's reader, with frames put together as the GIF89a specification says.
Playback play_gif(ByteView file) {
  const auto read = [](GifFileType* gif, GifByteType* into, int count) {
    auto& rest = *static_cast<ByteView*>(gif->UserData);
    const std::size_t size = std::min<std::size_t>(count, rest.size());
    std::copy_n(rest.begin(), size, into);
    rest = rest.subspan(size);
    return static_cast<int>(size);
  };
  GifFileType* gif = DGifOpen(&file, read, nullptr);
  EXPECT_EQ(DGifSlurp(gif), GIF_OK);
  EXPECT_TRUE(file.empty());
  Playback playback;
  Bitmap shown = flat(canvas, {});
  for (int i = 0; i < gif->ImageCount; ++i) {
    GraphicsControlBlock control{};
    DGifSavedExtensionToGCB(gif, i, &control);
    const GifImageDesc& patch = gif->SavedImages[i].ImageDesc;
    const auto pixel = [&](int at) -> Rgba8& {
      return shown.row(patch.Top + at / patch.Width)[patch.Left + at % patch.Width];
    };
    for (int at = 0; at < patch.Width * patch.Height; ++at) {
      const int index = gif->SavedImages[i].RasterBits[at];
      const GifColorType color = patch.ColorMap->Colors[index];
      if (index != control.TransparentColor) pixel(at) = {color.Red, color.Green, color.Blue, 255};
    }
    playback.frames.push_back(levels_of(shown));
    playback.delays.push_back(control.DelayTime);
    for (int at = 0; control.DisposalMode == DISPOSE_BACKGROUND && at < patch.Width * patch.Height; ++at)
      pixel(at) = {};
  }
  DGifCloseFile(gif, nullptr);
  return playback;
}

/// Each frame is wrapped as a PNG for stb to read, and replaces its patch.
std::vector<Bytes> play_apng(ByteView file) {
  const std::vector<PngChunk> chunks = read_png_chunks(file);
  std::vector<Bytes> frames;
  Bytes shown(canvas.area() * 4);
  ByteView control;
  std::uint32_t sequence = 0;
  for (const PngChunk& chunk : chunks) {
    if (chunk.type == "fcTL" || chunk.type == "fdAT") {
      EXPECT_EQ(big_endian(chunk.data.first(4)), sequence++);
    }
    if (chunk.type == "fcTL") control = chunk.data;
    if (chunk.type != "IDAT" && chunk.type != "fdAT") continue;
    EXPECT_EQ(Bytes(control.begin() + 20, control.end()), (Bytes{0, 1, 0, 30, 0, 0}));
    Bytes header(chunks[0].data.begin(), chunks[0].data.end());
    std::copy_n(control.begin() + 4, 8, header.begin());
    Bytes still;
    append_png_signature(still);
    append_png_chunk(still, {"IHDR", header});
    append_png_chunk(still, {"IDAT", chunk.data.subspan(chunk.type == "fdAT" ? 4 : 0)});
    append_png_chunk(still, {"IEND", {}});
    PixelSize size;
    stbi_uc* levels =
        stbi_load_from_memory(still.data(), static_cast<int>(still.size()), &size.width, &size.height, nullptr, 4);
    const std::size_t left = big_endian(control.subspan(12, 4));
    const std::size_t top = big_endian(control.subspan(16, 4));
    for (std::ptrdiff_t y = 0; y < size.height; ++y) {
      std::copy_n(levels + y * size.width * 4, size.width * 4, &shown.at(((top + y) * canvas.width + left) * 4));
    }
    stbi_image_free(levels);
    frames.push_back(shown);
  }
  EXPECT_EQ(Bytes(chunks[2].data.begin(), chunks[2].data.end()),
            (Bytes{0, 0, 0, static_cast<std::uint8_t>(frames.size()), 0, 0, 0, 0}));
  return frames;
}

Rgba8 all_blue(int, int) { return rgba(0, 0, 255, 255); }
Rgba8 speck_on_blue(int x, int y) { return x == 9 && y == 5 ? rgba(255, 0, 0, 255) : all_blue(x, y); }
Rgba8 speck_alone(int x, int y) { return x == 20 && y == 7 ? rgba(255, 0, 0, 255) : Rgba8{}; }
Rgba8 all_clear(int, int) { return {}; }
Rgba8 all_reds(int x, int y) { return rgba((x + 64 * y) % 256, 1, 2, 255); }
Rgba8 greens_round_reds(int x, int y) { return y == 9 ? all_reds(x, y) : rgba(3, (x + 64 * y) % 192, 4, 255); }
Rgba8 reds_swapped(int x, int y) { return all_reds(x, y == 9 ? y : y + 1); }
Rgba8 many_colors(int x, int y) { return rgba(2 * x, 3 * y, 200 - x, 255); }
Rgba8 many_and_more(int x, int y) { return y < 16 ? many_colors(x, y) : rgba(255 - x, 200, 4 * y, 255); }
Rgba8 few_of_many(int x, int y) { return y < 2 ? many_colors(x, y) : all_blue(x, y); }
Rgba8 fading(int x, int) { return rgba(4 * x, 0, 0, 4 * x); }

TEST(Movie, EveryFrameIsExactAndLeavesNoGhost) {
  const std::vector<Painting> paintings{all_blue,     speck_on_blue,     speck_on_blue, all_blue,
                                        speck_alone,  all_clear,         speck_alone,   all_reds,
                                        reds_swapped, greens_round_reds, all_reds,      speck_alone};
  std::vector<Bytes> expected;
  expected.reserve(paintings.size());
  for (const Painting painting : paintings) expected.push_back(levels_of(painted(canvas, painting)));
  EXPECT_TRUE(play_apng(movie_of(paintings, {Format::apng})) == expected);
  const Bytes gif = movie_of(paintings, {Format::gif});
  EXPECT_TRUE(play_gif(gif).frames == expected);
  EXPECT_EQ(play_gif(gif).delays, (std::vector{3, 4, 3, 3, 4, 3, 3, 4, 3, 3, 4, 3}));
  EXPECT_NE(as_text(gif).find({"NETSCAPE2.0\3\1\0\0", 15}), std::string_view::npos);
}

TEST(Movie, AlphaIsKeptCutOrMatted) {
  const auto pixel = [](const Bytes& levels, std::ptrdiff_t x) {
    return Bytes(levels.begin() + 4 * x, levels.begin() + 4 * x + 4);
  };
  const std::vector<Painting> paintings{all_blue, fading};
  EXPECT_EQ(pixel(play_apng(movie_of(paintings, {Format::apng}))[1], 10), (Bytes{255, 0, 0, 40}));
  const Bytes cut = play_gif(movie_of(paintings, {Format::gif})).frames[1];
  EXPECT_EQ(pixel(cut, 31), (Bytes{0, 0, 0, 0}));
  EXPECT_EQ(pixel(cut, 32), (Bytes{255, 0, 0, 255}));
  const Color green{0, 1, 0, 1};
  EXPECT_EQ(pixel(play_apng(movie_of(paintings, {Format::apng, 90, green}))[1], 10), (Bytes{40, 215, 0, 255}));
  EXPECT_EQ(pixel(play_gif(movie_of(paintings, {Format::gif, 90, green})).frames[1], 10), (Bytes{40, 215, 0, 255}));
}

TEST(Movie, AGifOfManyColorsIsCloseAndDoesNotFlicker) {
  const std::vector<Bytes> frames = play_gif(movie_of({many_colors, many_and_more, few_of_many}, {Format::gif})).frames;
  EXPECT_LE(worst_gap(frames[0], levels_of(painted(canvas, many_colors))), 12);
  EXPECT_LE(worst_gap(frames[1], levels_of(painted(canvas, many_and_more))), 12);
  EXPECT_TRUE(std::equal(frames[0].begin(), frames[0].begin() + canvas.area() * 2, frames[1].begin()));
  EXPECT_TRUE(frames[2] == levels_of(painted(canvas, few_of_many)));
}

TEST(Movie, FrameTimes) {
  EXPECT_EQ(apng_delay(1 / 29.97), (DelayFraction{100, 2997}));
  EXPECT_EQ(apng_delay(1 / (30000.0 / 1001)), (DelayFraction{1001, 30000}));
  EXPECT_EQ(apng_delay(4 / 60.0), (DelayFraction{1, 15}));
  EXPECT_EQ(apng_delay(1e9), (DelayFraction{65535, 1}));
  int total = 0;
  for (int i = 0; i < 2997; ++i) total += gif_delay({i, 2997, 1 / 29.97});
  EXPECT_EQ(total, 10'000);
  for (int i = 0; i < 3; ++i) EXPECT_EQ(gif_delay({i, 3, 1 / 60.0}), 2);
  EXPECT_TRUE(
      test::mentions(test::failure_of([] { check_encodable(Format::gif, canvas, {0, 2, 700}); }), {"700", "limit"}));
  EXPECT_TRUE(test::mentions(test::failure_of([] { check_encodable(Format::apng, canvas, {0, 2, 1e-5}); }),
                             {"100000", "limit"}));
}

TEST(Webp, KeepsAlphaAndFollowsItsQuality) {
  Encoder encoder;
  for (const Painting painting : {many_colors, +[](int, int) { return rgba(100, 0, 0, 100); }}) {
    const ByteView file = encoder.encode(painted(canvas, painting), {Format::webp});
    WebPBitstreamFeatures features{};
    ASSERT_EQ(WebPGetFeatures(file.data(), file.size(), &features), VP8_STATUS_OK);
    EXPECT_EQ(features.has_alpha != 0, painting != many_colors);
    Bytes levels(canvas.area() * 4);
    WebPDecodeRGBAInto(file.data(), file.size(), levels.data(), levels.size(), canvas.width * 4);
    EXPECT_LE(worst_gap(levels, levels_of(unpremultiplied(painted(canvas, painting)))), 8);
  }
  const std::size_t coarse = encoder.encode(noisy(canvas, true), {Format::webp, 20}).size();
  EXPECT_LT(coarse, encoder.encode(noisy(canvas, true), {Format::webp}).size());
}

TEST(Jpeg, StrayBytesAreHarmlessButHideNoDamage) {
  Encoder encoder;
  const std::string clean(as_text(encoder.encode(noisy(canvas, true), {Format::jpeg})));
  const Bytes expected = levels_of(decode(as_bytes(clean)));
  std::string untidy = clean;
  for (const char* marker : {"\xFF\xDA", "\xFF\xDB"}) {
    untidy.insert(untidy.find(marker), "abc");
    EXPECT_TRUE(levels_of(decode(as_bytes(untidy))) == expected);
  }
  const auto before_end = [&](const std::string& bytes) {
    return untidy.substr(0, untidy.size() - 2) + bytes + "\xFF\xD9";
  };
  EXPECT_TRUE(levels_of(decode(as_bytes(before_end(std::string(40, '\0'))))) == expected);

  const auto refusal = [](const std::string& file) { return test::failure_of([&] { decode(as_bytes(file)); }); };
  EXPECT_TRUE(test::mentions(refusal(before_end("what a damaged scan leaves unread")), {"damaged"}));
  EXPECT_TRUE(test::mentions(refusal(untidy.substr(0, untidy.size() - 300) + "\xFF\xD9"), {"damaged"}));
  EXPECT_TRUE(test::mentions(refusal(untidy.substr(0, untidy.size() - 300)), {"JPEG"}));
}

}  // namespace
}  // namespace offstage::image
