#include <gtest/gtest.h>
#include <zlib.h>

#include <memory>
#include <set>

#include "image/codec/deflate/byte_search.hpp"
#include "image/codec/deflate/sparse_deflater.hpp"
#include "image/codec/png/png_strips.hpp"
#include "image/pictures.hpp"

namespace offstage::image {
namespace {

/// By zlib, which checks the checksum too. Empty if it refuses.
Bytes inflated_by_zlib(ByteView stream, std::size_t size) {
  Bytes plain(size + 1);
  uLongf filled = plain.size();
  plain.resize(uncompress(plain.data(), &filled, stream.data(), stream.size()) == Z_OK ? filled : 0);
  return plain;
}

/// Marks among zeros, with copies of earlier stretches from near and far.
Bytes marked_bytes(Noise& noise, std::size_t size, int longest_gap) {
  const auto below = [&](std::size_t count) { return (noise.next() * 256U + noise.next()) % count; };
  Bytes bytes;
  while (bytes.size() < size) {
    if (!bytes.empty() && below(3) == 0) {
      const std::size_t distance = 1 + below(std::min<std::size_t>(bytes.size(), below(2) == 0 ? 40 : 33'000));
      for (std::size_t count = below(400); count > 0; --count) bytes.push_back(bytes[bytes.size() - distance]);
    }
    bytes.resize(bytes.size() + below(longest_gap + 1));
    bytes.push_back(below(4) == 0 ? noise.next() : 1);
  }
  bytes.resize(size);
  return bytes;
}

TEST(Strips, OfEveryKindJoinIntoAStreamThatZlibReads) {
  Noise noise;
  StripDeflater deflater;
  Bytes plain;
  Bytes stream;
  StripStream joined(stream);
  for (const int longest_gap : {0, 1, 5, 40, 600, 60'000}) {
    for (const std::size_t size : {1, 2, 3, 15, 16, 17, 259, 260, 5'000, 70'000, 262'147}) {
      const Bytes bytes = marked_bytes(noise, size, longest_gap);
      DeflatedStrip strip;
      deflater.deflate(bytes, strip);
      joined.add(strip);
      plain.insert(plain.end(), bytes.begin(), bytes.end());
    }
  }
  EXPECT_TRUE(inflated_by_zlib(joined.finish(), plain.size()) == plain);
}

TEST(Strips, TheSparseSearchKeepsAnyBytesWithinItsRoom) {
  Noise noise;
  SparseDeflater deflater;
  for (std::size_t round = 0; round < 400; ++round) {
    Bytes bytes = marked_bytes(noise, 1 + round * round / 4, static_cast<int>(round % 7 * (round % 60)));
    if (round % 50 == 1) std::ranges::generate(bytes, [&] { return noise.next(); });
    DeflatedStrip strip{Bytes(2 * bytes.size() + 512), bytes.size(),
                        static_cast<std::uint32_t>(adler32_z(1, bytes.data(), bytes.size()))};
    strip.blocks.resize(deflater.write(bytes, strip.blocks.data()) - strip.blocks.data());
    Bytes stream;
    StripStream joined(stream);
    joined.add(strip);
    ASSERT_TRUE(inflated_by_zlib(joined.finish(), bytes.size()) == bytes) << "round " << round;
  }
}

TEST(ByteSearch, FindsAByteAtEveryPlace) {
  constexpr int size = 77;
  const Bytes zeros(size);
  for (const Simd simd : every_simd()) {
    for (int at = 0; at < size - 1; ++at) {
      Bytes bytes(size);
      bytes[at] = static_cast<std::uint8_t>(1U << at % 8);
      bytes.back() = 255;
      std::vector<int> places{-1};
      find_nonzero(bytes, places, simd);
      EXPECT_EQ(places, (std::vector{-1, at, size - 1}));
      for (const int max : {0, 40, size})
        EXPECT_EQ(common_length(bytes.data(), zeros.data(), max, simd), std::min(at, max));
    }
  }
}

TEST(Strips, FindEveryMarkAtAnyDensity) {
  Noise noise;
  for (const unsigned one_in : {1, 2, 9, 256}) {
    Bytes bytes(9001);
    std::vector<int> expected;
    for (int at = 0; at < std::ssize(bytes); ++at) {
      if (noise.next() % one_in != 0) continue;
      bytes[at] = 1;
      expected.push_back(at);
    }
    for (const Simd simd : every_simd()) {
      std::vector<int> places;
      find_nonzero(bytes, places, simd);
      EXPECT_TRUE(places == expected) << "one in " << one_in;
    }
  }
}

TEST(Strips, HaveTheSameBytesWhereverTheDeflaterLiesInMemory) {
  Bytes bytes(700);
  for (std::size_t i = 0; i < bytes.size(); ++i)
    bytes[i] = static_cast<std::uint8_t>(i % 200 < 40 ? i % 200 * 7 + 1 : i * i / 3);
  std::set<Bytes> results;
  std::vector<std::unique_ptr<char[]>> spacers;
  while (spacers.size() < 6'000) {
    spacers.push_back(std::make_unique_for_overwrite<char[]>(65'536));
    DeflatedStrip strip;
    StripDeflater().deflate(bytes, strip);
    results.insert(strip.blocks);
  }
  EXPECT_EQ(results.size(), 1);
}

TEST(Strips, DependNeitherOnEarlierPicturesNorOnThreads) {
  // A strip of the wide picture has 44 rows, so the changed row is now its last, and now its first.
  const auto picture = [](PixelSize size, int changed_row) {
    return painted(size, [&](int x, int y) { return rgba(x / 9, y, y == changed_row && x == 7 ? 0 : 99, 255); });
  };
  PngStrips kept;
  const auto expect_as_if_fresh = [&](const Bitmap& bitmap, int channels, int threads) {
    Bytes expected;
    Bytes stream;
    PngStrips().deflate(bitmap, channels, nullptr, expected);
    ThreadPool pool(threads);
    kept.deflate(bitmap, channels, &pool, stream);
    EXPECT_TRUE(stream == expected);
  };
  for (const int changed_row : {-1, -1, -1, 43, 43, 43, 44, 87, 88, 299, -1, 0, -1, -1}) {
    SCOPED_TRACE(changed_row);
    expect_as_if_fresh(picture({2'000, 300}, changed_row), 3, 1 + (changed_row & 1));
  }
  for (int i = 0; i < 3; ++i) expect_as_if_fresh(flat({20, 30}, rgba(1, 2, 3, 255)), 3, 1);
  expect_as_if_fresh(flat({20, 30}, rgba(1, 2, 3, 255)), 4, 1);
  expect_as_if_fresh(flat({30, 20}, rgba(1, 2, 3, 255)), 4, 1);
}

}  // namespace
}  // namespace offstage::image
