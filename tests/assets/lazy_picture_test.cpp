#include "assets/pictures/lazy_picture.hpp"

#include <gtest/gtest.h>

#include <vector>

#include "image/codec/decode.hpp"
#include "image/codec/encode.hpp"
#include "image/pictures.hpp"

namespace offstage::assets {
namespace {

using image::Level;
using image::Orientation;

/// Its sides are no multiple of any reduction.
constexpr PixelSize stored_size{3601, 2603};

Bytes jpeg_of(const image::Bitmap& bitmap) {
  image::Encoder encoder;
  const ByteView file = encoder.encode(bitmap, {.format = image::Format::jpeg, .quality = 100});
  return {file.begin(), file.end()};
}

/// Counts its decodings.
class Photo {
 public:
  Photo(const Bytes& file, Orientation orientation, std::size_t cache_bytes = std::size_t{1} << 30U)
      : picture_(
            {.size = orientation.turned(stored_size), .digest = {1, 2}, .has_alpha = false, .max_reduction = 8},
            orientation,
            [this, &file, orientation](int reduction) {
              reductions_.push_back(reduction);
              return image::Pixels(image::upright(image::decode_pixels(file, {}, reduction).bitmap, orientation));
            },
            std::make_shared<PixelCache>(cache_bytes)) {}

  const LazyPicture* operator->() const { return &picture_; }
  const std::vector<int>& reductions() const { return reductions_; }
  Level whole_at(PixelSize size) const { return Level::of(PixelRect::of(picture_.size), size); }

 private:
  std::vector<int> reductions_;
  LazyPicture picture_;
};

/// Steep waves, so that a shift of a pixel or two shows.
const Bytes& waves() {
  static const Bytes file = jpeg_of(image::painted(stored_size, [](int x, int y) {
    const auto wave = [](int place) { return std::abs(place % 256 - 128) * 2 * 255 / 256; };
    return image::rgba(wave(x), wave(y), 90, 255);
  }));
  return file;
}

TEST(LazyPicture, IsDecodedNoLargerThanItIsShown) {
  const Photo photo(waves(), {});
  EXPECT_TRUE(photo.reductions().empty());
  for (const PixelSize size : {PixelSize{100, 72}, {90, 65}, {600, 430}, {1200, 860}, {3000, 100}})
    photo->level(photo.whole_at(size), nullptr);
  EXPECT_EQ(photo.reductions(), (std::vector{8, 4, 2, 1}));
}

TEST(LazyPicture, ShowsWhatAWholeDecodingWouldInAnyOrientation) {
  for (const std::uint32_t number : {1U, 3U, 6U, 8U}) {
    const Photo photo(waves(), Orientation::numbered(number));
    const Level level{{101, 203, 2300, 2100}, {150.5, 260.25, 2350.5, 2260.25}, {110, 100}};
    const Bytes reduced = image::levels_of(photo->level(level, nullptr)->bitmap);
    EXPECT_EQ(photo.reductions(), std::vector{8});
    EXPECT_LE(image::worst_gap(reduced, image::levels_of(image::resize(photo->pixels()->bitmap, level))), 3) << number;
  }
}

TEST(LazyPicture, ReadsNothingOutsideACrop) {
  constexpr PixelRect crop{803, 405, 1602, 1203};
  const Bytes file = jpeg_of(image::painted(stored_size, [&](int x, int y) {
    const int level = x >= crop.x && x < crop.right() && y >= crop.y && y < crop.bottom() ? 0 : 255;
    return image::rgba(level, level, level, 255);
  }));
  const Photo photo(file, {});
  const auto shown = photo->level(Level::of(crop, {100, 75}), nullptr);
  EXPECT_EQ(photo.reductions(), std::vector{8});
  EXPECT_LE(image::worst_gap(image::levels_of(shown->bitmap), image::levels_of(image::flat({100, 75}, {0, 0, 0, 255}))),
            1);
}

TEST(LazyPicture, IsDecodedAtMostTwiceAndLooksTheSameWithNoRoomInTheCache) {
  const Photo roomy(waves(), {});
  const Photo cramped(waves(), {}, 1);
  for (int side = 50; side < 56; ++side) {
    const Level level = roomy.whole_at({side, side});
    EXPECT_EQ(image::levels_of(cramped->level(level, nullptr)->bitmap),
              image::levels_of(roomy->level(level, nullptr)->bitmap));
    // Something else passes through the cache.
    cramped->level(cramped.whole_at({500 + side, 400}), nullptr);
  }
  EXPECT_EQ(roomy.reductions(), std::vector{8});
  EXPECT_EQ(cramped.reductions(), (std::vector{8, 4, 8, 4}));
}

}  // namespace
}  // namespace offstage::assets
