#include <gtest/gtest.h>
#include <png.h>
#include <stb_image.h>

#include <array>
#include <cmath>
#include <cstring>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "image/alpha.hpp"
#include "image/codec/decode.hpp"
#include "image/codec/deflate/deflate.hpp"
#include "image/codec/encode.hpp"
#include "image/codec/png/png_chunks.hpp"
#include "image/codec/png/png_filter.hpp"
#include "image/codec/samples.hpp"
#include "image/codec/signature.hpp"
#include "image/pictures.hpp"
#include "support/failure.hpp"

namespace offstage::image {
namespace {

using test::mentions;

constexpr std::array written_formats{Format::png, Format::jpeg, Format::bmp, Format::tga};

Bytes encoded(const Bitmap& bitmap, const EncodeOptions& options = {}) {
  Encoder encoder;
  const ByteView file = encoder.encode(bitmap, options);
  return {file.begin(), file.end()};
}

std::string refusal_of(ByteView file) {
  return test::failure_of([&] { decode(file); });
}

struct StbPicture {
  Bytes levels;
  int channels = 0;
};

StbPicture read_by_stb(ByteView file) {
  PixelSize size;
  StbPicture picture;
  stbi_uc* levels = stbi_load_from_memory(file.data(), static_cast<int>(file.size()), &size.width, &size.height,
                                          &picture.channels, 4);
  if (levels != nullptr) picture.levels.assign(levels, levels + size.area() * 4);
  stbi_image_free(levels);
  return picture;
}

Bytes read_by_libpng(ByteView file) {
  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  png_set_read_fn(png, &file, [](png_structp self, png_bytep into, std::size_t size) {
    auto& rest = *static_cast<ByteView*>(png_get_io_ptr(self));
    std::copy_n(rest.begin(), size, into);
    rest = rest.subspan(size);
  });
  png_set_add_alpha(png, 255, PNG_FILLER_AFTER);
  png_read_png(png, info, PNG_TRANSFORM_EXPAND | PNG_TRANSFORM_SCALE_16 | PNG_TRANSFORM_GRAY_TO_RGB, nullptr);
  Bytes levels;
  for (png_bytep row : std::span(png_get_rows(png, info), png_get_image_height(png, info))) {
    levels.insert(levels.end(), row, row + png_get_rowbytes(png, info));
  }
  png_destroy_read_struct(&png, &info, nullptr);
  return levels;
}

struct PngKind {
  int color = PNG_COLOR_TYPE_RGB;
  int depth = 8;
  int interlace = PNG_INTERLACE_NONE;
  int filters = PNG_ALL_FILTERS;
  bool transparency = false;
};

/// `row_at` gives the raw bytes of each row.
template <class RowAt>
Bytes written_by_libpng(PixelSize size, const PngKind& kind, const RowAt& row_at) {
  Bytes file;
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  const auto append = [](png_structp self, png_bytep data, std::size_t count) {
    auto& bytes = *static_cast<Bytes*>(png_get_io_ptr(self));
    bytes.insert(bytes.end(), data, data + count);
  };
  png_set_write_fn(png, &file, append, [](png_structp) {});
  png_set_IHDR(png, info, size.width, size.height, kind.depth, kind.color, kind.interlace, 0, 0);
  png_set_filter(png, 0, kind.filters);
  const Bytes table = levels_of(noisy({256, 1}, false));
  if (kind.color == PNG_COLOR_TYPE_PALETTE) {
    png_set_PLTE(png, info, reinterpret_cast<const png_color*>(table.data()), 1 << kind.depth);
  }
  const png_color_16 black{};
  if (kind.transparency) png_set_tRNS(png, info, table.data(), 2, &black);
  png_write_info(png, info);
  std::vector<Bytes> rows(size.height);
  std::vector<png_bytep> starts(size.height);
  for (int y = 0; y < size.height; ++y) starts[y] = (rows[y] = row_at(y, png_get_rowbytes(png, info))).data();
  png_write_image(png, starts.data());
  png_write_end(png, info);
  png_destroy_write_struct(&png, &info);
  return file;
}

/// Noise, but for a few black pixels that a colour key makes transparent.
Bytes noisy_png(PixelSize size, const PngKind& kind) {
  Noise noise;
  return written_by_libpng(size, kind, [&](int y, std::size_t count) {
    Bytes row(count);
    for (std::size_t i = y == 2 ? 12 : 0; i < count; ++i) row[i] = noise.next();
    return row;
  });
}

std::vector<PngKind> every_png_kind() {
  std::vector<PngKind> kinds;
  for (const int color : {0, 2, 3, 4, 6}) {
    const int max_bits = color == PNG_COLOR_TYPE_PALETTE ? 8 : 16;
    for (int depth = color == 0 || color == 3 ? 1 : 8; depth <= max_bits; depth *= 2) {
      for (int filter = PNG_FILTER_NONE; filter <= PNG_FILTER_PAETH; filter *= 2) {
        kinds.push_back({color, depth, PNG_INTERLACE_NONE, filter, false});
        kinds.push_back({color, depth, PNG_INTERLACE_ADAM7, filter, color < 4});
      }
    }
  }
  return kinds;
}

TEST(Decode, ReadsEveryKindOfPngAsLibpngDoes) {
  for (const PngKind& kind : every_png_kind()) {
    for (const PixelSize size : {PixelSize{1, 1}, {3, 4}, {37, 11}}) {
      const Bytes file = noisy_png(size, kind);
      ASSERT_EQ(worst_gap(levels_of(decode(file)), read_by_libpng(file)), 0)
          << "colour " << kind.color << ", depth " << kind.depth << ", filter " << kind.filters;
    }
  }
  const Bytes many_strips = noisy_png({700, 300}, {});
  EXPECT_TRUE(levels_of(decode(many_strips)) == read_by_libpng(many_strips));
}

/// By section 9 of the PNG specification.
Bytes specified_residues(PngFilter filter, const RowPair& rows) {
  Bytes residues;
  for (int i = 0; i < std::ssize(rows.current()); ++i) {
    const int before = i - rows.pixel_bytes();
    const int a = before < 0 ? 0 : rows.current()[before];
    const int b = rows.above()[i];
    const int c = before < 0 ? 0 : rows.above()[before];
    const int paeth = std::ranges::min({a, b, c}, {}, [&](int near) { return std::abs(a + b - c - near); });
    const std::array predictions{0, a, b, (a + b) / 2, paeth};
    residues.push_back(static_cast<std::uint8_t>(rows.current()[i] - predictions.at(static_cast<std::size_t>(filter))));
  }
  return residues;
}

TEST(PngFilter, DropsAndAddsAlphaAtEveryLength) {
  for (int length = 1; length < 40; ++length) {
    const Bitmap bitmap = noisy({length, 1}, true);
    Bytes expected;
    for (const Rgba8 pixel : bitmap.pixels()) expected.insert(expected.end(), {pixel.red, pixel.green, pixel.blue});
    expected.resize(expected.size() + 32, 77);
    for (const Simd simd : every_simd()) {
      Bytes rgb(expected.size(), 77);
      drop_alpha(bitmap.pixels(), rgb.data(), simd);
      EXPECT_EQ(rgb, expected);
      Bitmap again(bitmap.size());
      add_alpha(rgb.data(), again.pixels(), simd);
      EXPECT_EQ(levels_of(again), levels_of(bitmap));
    }
  }
}

/// Few, so that Paeth's ties come up.
constexpr std::array<std::uint8_t, 12> tying_levels{0, 1, 2, 3, 4, 85, 127, 128, 170, 253, 254, 255};

/// Two rows. The second is mostly as the first if `repeats`.
Bitmap rows_to_filter(int width, bool repeats, Noise& noise) {
  const auto level = [&] { return tying_levels[noise.next() % tying_levels.size()]; };
  Bitmap bitmap({width, 2});
  for (int x = 0; x < width; ++x) {
    bitmap.row(0)[x] = {level(), level(), level(), level()};
    const bool is_same = repeats && noise.next() % 16 != 0;
    bitmap.row(1)[x] = is_same ? bitmap.row(0)[x] : Rgba8{level(), level(), level(), level()};
  }
  return bitmap;
}

TEST(PngFilter, FiltersByTheSpecificationAtEveryLength) {
  Noise noise;
  for (int width = 1; width < 160; ++width) {
    const Bitmap bitmap = rows_to_filter(width, width % 3 != 0, noise);
    for (const int channels : {3, 4}) {
      RowPair rows;
      rows.reset(static_cast<std::size_t>(width) * channels, channels);
      for (const int y : {0, 1}) {
        rows.advance();
        for (std::size_t x = 0; x < bitmap.row(y).size(); ++x)
          std::memcpy(&rows.current()[x * channels], &bitmap.row(y)[x], channels);
      }
      Bytes expected = specified_residues(PngFilter::paeth, rows);
      expected.resize(expected.size() + 32, 77);
      for (const Simd simd : every_simd()) {
        Bytes residues(expected.size(), 77);
        filter_row(bitmap.row(1), bitmap.row(0).data(), channels, residues.data(), simd);
        ASSERT_EQ(residues, expected) << width << " pixels of " << channels;
      }
    }
  }
}

TEST(PngFilter, UnfiltersByTheSpecificationWithEverySimd) {
  Noise noise;
  for (const int pixel_bytes : {1, 2, 3, 4, 6, 8}) {
    RowPair rows;
    rows.reset(std::size_t{4001} * pixel_bytes, pixel_bytes);
    for (int row = 0; row < 2; ++row) {
      rows.advance();
      for (std::uint8_t& level : rows.current()) level = tying_levels[noise.next() % tying_levels.size()];
    }
    const Bytes original(rows.current().begin(), rows.current().end());
    for (const PngFilter filter :
         {PngFilter::none, PngFilter::sub, PngFilter::up, PngFilter::average, PngFilter::paeth}) {
      const Bytes expected = specified_residues(filter, rows);
      for (const Simd simd : every_simd()) {
        std::fill(rows.current().begin(), rows.current().end(), 9);
        unfilter_row(filter, expected.data(), rows, simd);
        ASSERT_TRUE(std::equal(original.begin(), original.end(), rows.current().begin()));
      }
    }
  }
}

/// Two by two: red, green, blue, and a transparent pixel. `side` is the size that it claims.
Bytes tiny_gif(std::uint8_t side = 2) {
  Bytes file{'G', 'I', 'F', '8', '9', 'a', side, 0, side, 0, 0x81, 0, 0};
  file.insert(file.end(), {255, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0});
  file.insert(file.end(), {'!', 0xF9, 4, 1, 0, 0, 3, 0});
  file.insert(file.end(), {',', 0, 0, 0, 0, side, 0, side, 0, 0});
  // Clear, 0, 1 and 2 in three bits each, then 3 and End in four.
  file.insert(file.end(), {2, 3, 0x44, 0x34, 0x05, 0, ';'});
  return file;
}

TEST(Decode, ReadsAGif) {
  EXPECT_EQ(levels_of(decode(tiny_gif())), (Bytes{255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 0, 0, 0, 0}));
  EXPECT_TRUE(mentions(refusal_of(tiny_gif(3)), {"GIF", "pixels are missing"}));
}

Bytes plain_tga() { return {0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 1, 0, 24, 0x30, 3, 2, 1, 6, 5, 4}; }

TEST(Decode, ReadsATgaFromRightToLeft) {
  EXPECT_EQ(levels_of(decode(plain_tga())), (Bytes{4, 5, 6, 255, 1, 2, 3, 255}));
}

TEST(Decode, PremultipliesAPicture) {
  const Bytes file =
      written_by_libpng({1, 1}, {PNG_COLOR_TYPE_RGBA}, [](int, std::size_t) { return Bytes{255, 100, 0, 51}; });
  const Pixels picture = decode_pixels(file);
  EXPECT_EQ(levels_of(picture.bitmap), (Bytes{51, 20, 0, 51}));
  EXPECT_FALSE(picture.opaque);
  EXPECT_EQ(read_header(file, {1, 2}).info.digest, (Digest{1, 2}));
  EXPECT_TRUE(decode_pixels(plain_tga()).opaque);
}

TEST(Decode, RefusesAFileCutAnywhereInItsPixels) {
  // Each with the bytes that follow its pixels.
  const Bitmap noise = noisy({17, 9}, true);
  std::vector<std::pair<Bytes, std::size_t>> files{{tiny_gif(), 2},
                                                   {plain_tga(), 0},
                                                   {encoded(noise), 12},
                                                   {encoded(noise, {Format::jpeg}), 2},
                                                   {encoded(noise, {Format::gif}), 2}};
  for (const Format format : {Format::bmp, Format::tga}) {
    Bytes& file = files.emplace_back(encoded(noise, {format}), 0).first;
    file.resize(file.size() - signature_word.size());
  }
  for (const auto& [file, tail] : files) {
    EXPECT_TRUE(no_cut_passes_in_silence(file, file.size() - tail));
    EXPECT_TRUE(mentions(refusal_of(ByteView(file).first(file.size() - tail - 3)), {"cut off"}));
  }
  EXPECT_TRUE(mentions(refusal_of(as_bytes("<html>this is not one of them</html>")), {"known format", "PNG", "TGA"}));
}

/// The file with one chunk changed, and right checksums on all.
template <class Change>
Bytes with_changed_chunk(ByteView file, std::string_view type, const Change& change) {
  Bytes result;
  append_png_signature(result);
  for (const PngChunk& chunk : read_png_chunks(file)) {
    Bytes data(chunk.data.begin(), chunk.data.end());
    if (chunk.type == type) change(data);
    append_png_chunk(result, {chunk.type, data});
  }
  return result;
}

TEST(Decode, RefusesADamagedPng) {
  Bytes file = noisy_png({9, 5}, {PNG_COLOR_TYPE_PALETTE, 4});
  const auto refusal = [&](std::string_view type, auto change) {
    return refusal_of(with_changed_chunk(file, type, change));
  };
  EXPECT_EQ(refusal("IDAT", [](Bytes&) {}), "no error");
  EXPECT_TRUE(mentions(refusal("IDAT", [](Bytes& data) { data.back() ^= 1; }), {"checksum"}));
  EXPECT_TRUE(mentions(refusal("IDAT", [](Bytes& data) { data.pop_back(); }), {"ends early"}));
  EXPECT_TRUE(mentions(refusal("IHDR", [](Bytes& data) { ++data[7]; }), {"pixels are missing"}));
  EXPECT_TRUE(mentions(refusal("IHDR", [](Bytes& data) { data[8] = 3; }), {"header"}));
  EXPECT_TRUE(mentions(refusal("PLTE", [](Bytes& data) { data.resize(6); }), {"palette"}));
  for (std::uint8_t& byte : file) {
    byte ^= 4;
    Warnings warnings;
    const std::string refusal_now = test::failure_of([&] { decode(file, {}, &warnings); });
    // Only the end chunk, the last 12 bytes, is needless.
    ASSERT_TRUE(refusal_now != "no error" || (&byte >= &file.back() - 11 && !warnings.empty())) << &byte - file.data();
    byte ^= 4;
  }
}

TEST(Decode, ReadsAPngWhoseDataComesAByteAtATime) {
  const Bytes whole = noisy_png({9, 5}, {});
  Bytes split;
  append_png_signature(split);
  for (const PngChunk& chunk : read_png_chunks(whole)) {
    if (chunk.type != "IDAT") {
      append_png_chunk(split, chunk);
      continue;
    }
    for (const std::uint8_t& byte : chunk.data) append_png_chunk(split, {"IDAT", {&byte, 1}});
    append_png_chunk(split, {"IDAT", {}});
  }
  EXPECT_EQ(levels_of(decode(split)), read_by_libpng(whole));
}

TEST(Decode, RefusesAHugePictureFromItsHeader) {
  const Bitmap dot = flat({1, 1}, {0, 0, 0, 255});
  const auto patched = [](Bytes file, std::size_t at, const Bytes& bytes) {
    std::copy(bytes.begin(), bytes.end(), &file[at]);
    return file;
  };
  const Bytes jpeg = encoded(dot, {Format::jpeg});
  const std::array files{
      with_changed_chunk(encoded(dot), "IHDR", [&](Bytes& data) { data = patched(data, 2, {128, 0, 0, 0, 64, 0}); }),
      patched(jpeg, as_text(jpeg).find("\xFF\xC0") + 5, {64, 0, 128, 0}),
      patched(encoded(dot, {Format::bmp}), 18, {0, 128, 0, 0, 0, 64}),
      patched(plain_tga(), 12, {0, 128, 0, 64}),
      patched(tiny_gif(), 6, {0, 128, 0, 64}),
  };
  for (const Bytes& file : files) EXPECT_TRUE(mentions(refusal_of(file), {"32768 x 16384", "limit"}));
}

TEST(Encode, LosslessFormatsKeepEveryLevelAndDropNeedlessAlpha) {
  for (const PixelSize size : {PixelSize{1, 1}, {13, 7}, {401, 230}}) {
    for (const bool opaque : {true, false}) {
      const Bitmap bitmap = noisy(size, opaque);
      const Bytes straight = levels_of(unpremultiplied(noisy(size, opaque)));
      for (const EncodeOptions& options :
           {EncodeOptions{}, {.compression = Compression::small}, {.format = Format::bmp}, {.format = Format::tga}}) {
        const Bytes file = encoded(bitmap, options);
        const StbPicture picture = read_by_stb(file);
        EXPECT_TRUE(picture.levels == straight);
        EXPECT_EQ(picture.channels, opaque ? 3 : 4);
        EXPECT_TRUE(levels_of(decode(file)) == straight);
        EXPECT_TRUE(options.format != Format::png || read_by_libpng(file) == straight);
      }
    }
  }
}

/// Slow waves, with grain of up to `grain` levels.
Bitmap waves(PixelSize size, int grain) {
  Noise noise;
  return painted(size, [&](int x, int y) {
    const int light = static_cast<int>(110 + 50 * std::sin(x / 31.0 + y / 53.0) + 30 * std::cos(y / 23.0 - x / 71.0)) +
                      noise.next() * grain / 255;
    return rgba(light + x / 16, light, light + y / 16, 255);
  });
}

TEST(Encode, PngJoinsStripsOfGrainFlatColourAndRepeats) {
  const Bitmap grain = waves({512, 180}, 6);
  const Bitmap bitmap = painted({512, 720}, [&](int x, int y) {
    if (y / 180 == 1) return Rgba8{9, 9, 9, 255};
    return grain.row(y % 180)[y / 180 == 2 ? x % 32 : x];
  });
  const Bytes file = encoded(bitmap);
  EXPECT_TRUE(read_by_libpng(file) == levels_of(bitmap));
  EXPECT_TRUE(levels_of(decode(file)) == levels_of(bitmap));
  EXPECT_LT(file.size(), encoded(grain).size() * 5 / 2);
}

TEST(Encode, JpegIsCloseAndFollowsItsQuality) {
  const Bitmap bitmap = waves({99, 70}, 0);
  const Bytes file = encoded(bitmap, {Format::jpeg});
  EXPECT_LE(worst_gap(read_by_stb(file).levels, levels_of(bitmap)), 5);
  EXPECT_LE(worst_gap(read_by_stb(file).levels, levels_of(decode(file))), 3);
  EXPECT_LT(encoded(bitmap, {Format::jpeg, 30}).size(), file.size());
  const Bitmap speckle = noisy({33, 17}, true);
  EXPECT_LE(worst_gap(read_by_stb(encoded(speckle, {Format::jpeg, 100})).levels, levels_of(speckle)), 5);
}

TEST(Encode, JpegHasFullChromaFromQuality90) {
  const auto luma_sampling = [](const EncodeOptions& options) {
    const Bytes file = encoded(flat({9, 9}, {1, 2, 3, 255}), options);
    return file.at(as_text(file).find("\xFF\xC0") + 11);
  };
  EXPECT_EQ(luma_sampling({Format::jpeg}), 0x11);
  EXPECT_EQ(luma_sampling({Format::jpeg, 89}), 0x22);
  EXPECT_EQ(luma_sampling({.format = Format::jpeg, .chroma = Chroma::quarter}), 0x22);
  EXPECT_EQ(luma_sampling({.format = Format::jpeg, .quality = 50, .chroma = Chroma::full}), 0x11);
}

TEST(Encode, TheMatteLiesUnderEveryFormat) {
  const Bitmap red = flat({9, 9}, {102, 0, 0, 102});
  const auto gap = [&](const EncodeOptions& options, Rgba8 expected) {
    return worst_gap(read_by_stb(encoded(red, options)).levels, levels_of(flat({9, 9}, expected)));
  };
  for (const Format format : written_formats) {
    EXPECT_LE(gap({format, 100, Color{0, 0, 1, 1}}, {102, 0, 153, 255}), format == Format::jpeg ? 2 : 0);
  }
  EXPECT_LE(gap({Format::jpeg, 100}, {255, 153, 153, 255}), 2);
  EXPECT_LE(gap({Format::jpeg, 100, Color{0, 0, 1, 1.0 / 3}}, {204, 102, 153, 255}), 2);
  EXPECT_EQ(gap({Format::png, 100, Color{0, 0, 1, 1.0 / 3}}, {170, 0, 85, 153}), 0);
}

TEST(Encode, SignsEveryFileAndTakesNoOtherForItsOwn) {
  using enum Format;
  for (const Format format : {png, jpeg, bmp, tga, webp, apng, gif}) {
    for (const bool opaque : {true, false}) {
      const Bytes file = encoded(noisy({17, 9}, opaque), {format});
      EXPECT_TRUE(has_signature(file)) << static_cast<int>(format);
      EXPECT_EQ(decode(file).size(), (PixelSize{17, 9}));
      for (std::size_t size = 0; size < 30; ++size) EXPECT_FALSE(has_signature(ByteView(file).first(size)));
    }
  }
  for (const Bytes& file : {noisy_png({9, 5}, {}), tiny_gif(), plain_tga()}) EXPECT_FALSE(has_signature(file));
  EXPECT_FALSE(has_signature(as_bytes("a note that was made by offstage")));
}

TEST(Encode, GivesTheSameBytesWhateverCameBefore) {
  const Bitmap bitmap = waves({420, 260}, 3);
  const Bitmap other = noisy({500, 300}, false);
  Encoder encoder;
  for (const EncodeOptions& options :
       {EncodeOptions{}, {.compression = Compression::small}, {Format::jpeg}, {Format::bmp}, {Format::tga}}) {
    encoder.encode(other, options);
    const ByteView file = encoder.encode(bitmap, options);
    EXPECT_TRUE(Bytes(file.begin(), file.end()) == encoded(bitmap, options));
  }
}

TEST(Encode, PngIsNearLibpngInSizeAndSmallIsSmaller) {
  // ISA-L searches differently on other CPUs.
  const std::size_t max_percent = best_simd() == Simd::avx2 ? 135 : 160;
  const auto lettered_gradient = [](int x, int y) {
    const int along = (2 * x + y) / 11;
    const bool ink = y % 70 < 30 && std::sin(x / 3.0 + std::sin(y / 4.0 + x / 17.0) * 2) > 0.6;
    return ink ? rgba(255, 255, 255, 255) : rgba(30 + along, 60 + along / 13, 114 + along / 11, 255);
  };
  for (const Bitmap& bitmap :
       {waves({480, 270}, 0), waves({480, 270}, 2), waves({480, 270}, 20), painted({900, 470}, lettered_gradient)}) {
    const Bytes reference = written_by_libpng(bitmap.size(), {}, [&](int y, std::size_t) {
      Bytes row;
      for (const Rgba8 pixel : bitmap.row(y)) row.insert(row.end(), {pixel.red, pixel.green, pixel.blue});
      return row;
    });
    EXPECT_LE(encoded(bitmap).size(), reference.size() * max_percent / 100);
    EXPECT_LT(encoded(bitmap, {.compression = Compression::small}).size(), reference.size());
  }
}

}  // namespace
}  // namespace offstage::image
