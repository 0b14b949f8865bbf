#include "render/mirror.hpp"

#include <algorithm>

#include "image/alpha.hpp"
#include "render/pixels.hpp"

namespace offstage::render {
namespace {

constexpr int tile_width = 64;
constexpr int tile_height = 32;

constexpr int tiles_in(int pixels, int tile_side) { return (pixels + tile_side - 1) / tile_side; }

}  // namespace

void Mirror::reset(PixelSize size, std::optional<image::Rgba8> color) {
  bitmap_.reshape(size);
  size_ = size;
  color_ = color.value_or(image::Rgba8{});
  across_ = tiles_in(size.width, tile_width);
  states_.assign(static_cast<std::size_t>(PixelSize{across_, tiles_in(size.height, tile_height)}.area()),
                 color ? State::cleared : State::unset);
}

std::vector<PixelRect> Mirror::ready_for_processor(const PixelRect& area) {
  const PixelRect tiles = tiles_touched(area);
  finish_clearing(tiles);
  return change(tiles, State::in_gl, State::in_both);
}

std::vector<PixelRect> Mirror::ready_for_gl(const PixelRect& area) {
  const PixelRect tiles = tiles_touched(area);
  finish_clearing(tiles);
  return change(tiles, State::in_bitmap, State::in_both);
}

void Mirror::forget(const PixelRect& area) {
  const int left = tiles_in(area.x, tile_width);
  const int top = tiles_in(area.y, tile_height);
  const PixelRect touched = tiles_touched(area);
  const int right = area.right() >= size_.width ? touched.right() : area.right() / tile_width;
  const int bottom = area.bottom() >= size_.height ? touched.bottom() : area.bottom() / tile_height;
  set(overlap({left, top, right - left, bottom - top}, touched), State::unset);
}

PixelRect Mirror::tiles_touched(const PixelRect& area) const {
  const PixelRect own = overlap(area, whole());
  const int left = own.x / tile_width;
  const int top = own.y / tile_height;
  return {left, top, tiles_in(own.right(), tile_width) - left, tiles_in(own.bottom(), tile_height) - top};
}

void Mirror::set(const PixelRect& tiles, State state) {
  for (int y = tiles.y; y < tiles.bottom(); ++y) std::fill_n(row_of(y) + tiles.x, tiles.width, state);
}

std::vector<PixelRect> Mirror::change(const PixelRect& tiles, State from, State to) {
  std::vector<PixelRect> runs;
  for (int y = tiles.y; y < tiles.bottom(); ++y) {
    State* const row = row_of(y);
    for (int x = tiles.x; x < tiles.right(); ++x) {
      if (row[x] != from) continue;
      const int first = x;
      for (; x < tiles.right() && row[x] == from; ++x) row[x] = to;
      runs.push_back(overlap({first * tile_width, y * tile_height, (x - first) * tile_width, tile_height}, whole()));
    }
  }
  return runs;
}

void Mirror::finish_clearing(const PixelRect& tiles) {
  for (const PixelRect& run : change(tiles, State::cleared, State::in_bitmap)) {
    for (int y = run.y; y < run.bottom(); ++y) image::flood(bitmap_.row(y).subspan(run.x, run.width), color_);
  }
}

}  // namespace offstage::render
