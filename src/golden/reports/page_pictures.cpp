#include "golden/reports/page_pictures.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <utility>

#include "image/alpha.hpp"
#include "image/codec/decode.hpp"
#include "image/codec/encode.hpp"

namespace offstage::golden {
namespace {

using image::Rgba8;
using image::StraightBitmap;

constexpr int tile_side = 32;

int tiles_along(int length) { return (length + tile_side - 1) / tile_side; }

/// The page joins tiles on a canvas, and phones refuse a larger one.
bool fits_a_canvas(PixelSize size) { return std::max(size.width, size.height) <= 16'384 && size.area() <= 1 << 24; }

std::vector<MovedRows> moves_of(const image::Breakdown& breakdown, int height) {
  std::vector<MovedRows> moves{{0, height, breakdown.shift.value_or(image::Shift{})}};
  for (const image::RowChange& change : breakdown.rows) {
    const MovedRows above = moves.back();
    moves.back().bottom = std::clamp(change.at, above.top, height);
    moves.push_back({std::clamp(change.at + change.removed, above.top, height),
                     height,
                     {above.by.dx, above.by.dy + change.inserted - change.removed}});
  }
  std::erase_if(moves, [](const MovedRows& rows) { return rows.top >= rows.bottom; });
  return moves;
}

StraightBitmap cleared(PixelSize size) {
  StraightBitmap bitmap(size);
  image::flood(bitmap.pixels(), {});
  return bitmap;
}

StraightBitmap with_rows_moved(StraightBitmap source, std::span<const MovedRows> moves, PixelSize size) {
  const bool stays =
      moves.size() == 1 && moves[0].bottom - moves[0].top == size.height && moves[0].by == image::Shift{};
  if (stays && source.size() == size) return source;
  StraightBitmap moved = cleared(size);
  for (const auto& [top, bottom, by] : moves) {
    const int left = std::max(0, -by.dx);
    const int width = std::min(source.width(), size.width - by.dx) - left;
    for (int y = std::max(top, -by.dy); width > 0 && y < std::min(bottom, size.height - by.dy); ++y)
      std::ranges::copy(source.row(y).subspan(left, width), moved.row(y + by.dy).begin() + left + by.dx);
  }
  return moved;
}

/// The part of a row that lies in a column of tiles.
std::span<const Rgba8> tile_row(const StraightBitmap& bitmap, int column, int y) {
  const int left = column * tile_side;
  return bitmap.row(y).subspan(left, std::min(tile_side, bitmap.width() - left));
}

template <class Test>
std::vector<int> tiles_where(PixelSize size, const Test& holds_in_row) {
  std::vector<int> tiles;
  const int columns = tiles_along(size.width);
  for (int tile = 0; tile < columns * tiles_along(size.height); ++tile) {
    const int top = tile / columns * tile_side;
    for (int y = top; y < std::min(top + tile_side, size.height); ++y) {
      if (!holds_in_row(tile % columns, y)) continue;
      tiles.push_back(tile);
      break;
    }
  }
  return tiles;
}

StraightBitmap packed_tiles(const StraightBitmap& bitmap, std::span<const int> tiles) {
  if (tiles.empty()) return {};
  const int count = static_cast<int>(tiles.size());
  const int columns = tiles_along(bitmap.width());
  const int across = std::min(count, columns);
  StraightBitmap pack = cleared({across * tile_side, (count + across - 1) / across * tile_side});
  for (int slot = 0; slot < count; ++slot) {
    const int top = tiles[slot] / columns * tile_side;
    const int left = slot % across * tile_side;
    for (int y = 0; y < std::min(tile_side, bitmap.height() - top); ++y) {
      std::ranges::copy(tile_row(bitmap, tiles[slot] % columns, top + y),
                        pack.row(slot / across * tile_side + y).begin() + left);
    }
  }
  return pack;
}

/// The tiles in their `pack`, or the whole `file` if that is no larger.
PagePicture smaller_of(ByteView file, PixelSize size, std::vector<int> tiles, StraightBitmap pack,
                       PictureStore& store) {
  if (tiles.empty()) return {size, std::nullopt, std::move(tiles)};
  image::Encoder encoder;
  const ByteView packed = encoder.encode(image::premultiplied(std::move(pack)), {});
  constexpr std::size_t bytes_of_a_number = 4;
  if (packed.size() + tiles.size() * bytes_of_a_number >= file.size()) return {size, store.add(file)};
  return {size, store.add(packed), std::move(tiles)};
}

PagePicture actual_picture(ByteView file, StraightBitmap expected, std::span<const MovedRows> moves,
                           PictureStore& store) {
  const StraightBitmap actual = image::decode(file);
  if (!fits_a_canvas(actual.size())) return {actual.size(), store.add(file)};
  const StraightBitmap guess = with_rows_moved(std::move(expected), moves, actual.size());
  std::vector<int> tiles = tiles_where(actual.size(), [&](int column, int y) {
    const std::span<const Rgba8> pixels = tile_row(actual, column, y);
    return std::memcmp(pixels.data(), tile_row(guess, column, y).data(), pixels.size_bytes()) != 0;
  });
  StraightBitmap pack = packed_tiles(actual, tiles);
  return smaller_of(file, actual.size(), std::move(tiles), std::move(pack), store);
}

/// Zero for a grey. With no branch in it, a loop of these is vectorised.
std::uint32_t colorfulness(Rgba8 pixel) {
  const auto channels = std::bit_cast<std::uint32_t>(pixel);
  return (channels ^ (channels >> 8U)) & (std::endian::native == std::endian::little ? 0xFFFFU : 0xFFFF00U);
}

/// What is grey in a difference is only the faded picture, so just its marks are kept.
PagePicture difference_marks(ByteView file, PictureStore& store) {
  const StraightBitmap difference = image::decode(file);
  if (!fits_a_canvas(difference.size())) return {difference.size(), store.add(file)};
  std::vector<int> tiles = tiles_where(difference.size(), [&](int column, int y) {
    std::uint32_t any = 0;
    for (const Rgba8 pixel : tile_row(difference, column, y)) any |= colorfulness(pixel);
    return any != 0;
  });
  StraightBitmap pack = packed_tiles(difference, tiles);
  std::ranges::replace(pack.pixels(), 0U, Rgba8{}, colorfulness);
  return smaller_of(file, difference.size(), std::move(tiles), std::move(pack), store);
}

std::optional<PagePicture> whole_picture(ByteView file, PictureStore& store) {
  if (file.empty()) return std::nullopt;
  return PagePicture{image::decode(file).size(), store.add(file)};
}

spec::Value page_picture_json(const PagePicture& picture) {
  spec::Value json = spec::Value::object({{"width", picture.size.width}, {"height", picture.size.height}});
  if (picture.file) json.set("file", picture.file->hex());
  if (picture.tiles) json.set("tiles", spec::Value::array({picture.tiles->begin(), picture.tiles->end()}));
  return json;
}

}  // namespace

PagePictures PagePictures::of(const Evidence& evidence, const image::Breakdown& breakdown, PictureStore& store) {
  if (evidence.expected.empty() || evidence.actual.empty())
    return {.expected = whole_picture(evidence.expected, store), .actual = whole_picture(evidence.actual, store)};
  StraightBitmap expected = image::decode(evidence.expected);
  PagePictures pictures{.expected = PagePicture{expected.size(), store.add(evidence.expected)},
                        .moves = moves_of(breakdown, expected.height())};
  pictures.actual = actual_picture(evidence.actual, std::move(expected), pictures.moves, store);
  if (!evidence.difference.empty()) pictures.difference = difference_marks(evidence.difference, store);
  return pictures;
}

std::vector<Digest> PagePictures::files() const {
  std::vector<Digest> digests;
  for (const std::optional<PagePicture>* picture : {&expected, &actual, &difference}) {
    if (*picture && (*picture)->file) digests.push_back(*(*picture)->file);
  }
  return digests;
}

spec::Value PagePictures::json() const {
  using spec::Value;
  Value list = Value::array();
  for (const auto& [top, bottom, by] : moves)
    list.push(Value::object({{"top", top}, {"bottom", bottom}, {"dx", by.dx}, {"dy", by.dy}}));
  Value pictures = Value::object({{"moves", std::move(list)}});
  if (expected) pictures.set("expected", page_picture_json(*expected));
  if (actual) pictures.set("actual", page_picture_json(*actual));
  if (difference) pictures.set("difference", page_picture_json(*difference));
  return pictures;
}

}  // namespace offstage::golden
