#include "image/codec/thumbnail.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "image/alpha.hpp"
#include "image/codec/decode.hpp"
#include "image/codec/stored_picture.hpp"
#include "image/color/color_profile.hpp"

namespace offstage::image {
namespace {

/// `side` times `to` over `from`, with a half rounded up.
std::int64_t scaled_side(std::int64_t side, std::int64_t to, std::int64_t from) {
  return std::max<std::int64_t>((2 * side * to + from) / (2 * from), 1);
}

}  // namespace

PixelSize thumbnail_size(PixelSize source, const ThumbnailBox& box) {
  if (source.empty() || box.size == PixelSize{}) throw std::invalid_argument("a thumbnail needs a source and a box");
  if (box.fit == Fit::cover && !box.size.empty()) return box.size;
  std::int64_t width = box.size.width;
  std::int64_t height = box.size.height;
  if (height == 0 || (width != 0 && source.width * height >= source.height * width)) {
    if (box.fit == Fit::contain && !box.enlarges) width = std::min<std::int64_t>(width, source.width);
    height = scaled_side(source.height, width, source.width);
  } else {
    if (box.fit == Fit::contain && !box.enlarges) height = std::min<std::int64_t>(height, source.height);
    width = scaled_side(source.width, height, source.height);
  }
  if (box.size.empty() && std::max(width, height) > limits::side) {
    throw bad_input("the thumbnail would have a side of {} pixels, over the limit of {}; give --size both sides",
                    std::max(width, height), limits::side);
  }
  return {static_cast<int>(width), static_cast<int>(height)};
}

Level thumbnail_level(PixelSize source, const ThumbnailBox& box) {
  const PixelSize size = thumbnail_size(source, box);
  const Vec2 whole = source.vec();
  const Vec2 covering{std::min(whole.x, whole.y * size.width / size.height),
                      std::min(whole.y, whole.x * size.height / size.width)};
  const Vec2 shown = box.fit == Fit::cover && !box.size.empty() ? covering : whole;
  if (std::max(shown.x, shown.y) > limits::thumbnail_source_side) {
    throw bad_input("the picture is {} x {}, over the limit of {} pixels a side for a thumbnail", source.width,
                    source.height, limits::thumbnail_source_side);
  }
  return {PixelRect::of(source), Rect::of((whole - shown) * box.gravity, shown), size, Kernel::lanczos};
}

Thumbnailer::Thumbnailer(ByteView file, std::span<const ThumbnailBox> boxes, const DecodeOptions& options) {
  const StoredPicture header = read_stored(file, options, {.is_header_only = true});
  size_ = header.size;
  orientation_ = header.orientation;
  reduction_ = header.max_reduction;
  for (const ThumbnailBox& box : boxes) {
    const Level level = stored_level(box);
    const Vec2 step = level.window.size() / level.size.vec();
    reduction_ = reduction_for(size_, std::min(step.x, step.y), reduction_);
  }
  StoredPicture picture = read_stored(file, options, {.reduction = reduction_});
  // Converting the few pixels of the result is quicker, but resizing keeps only 8 bits.
  if (picture.is_rounded && !picture.colors.empty()) straighten_to_srgb(picture, file, options);
  large_ = as_premultiplied(std::move(picture.bitmap), picture.has_alpha ? picture.alpha : Alpha::premultiplied);
  colors_ = std::move(picture.colors);
  warnings_ = std::move(picture.warnings);
}

Level Thumbnailer::stored_level(ThumbnailBox box) const {
  box.size = orientation_.turned(box.size);
  if (orientation_.transposes) std::swap(box.gravity.x, box.gravity.y);
  if (orientation_.mirrors_x) box.gravity.x = 1 - box.gravity.x;
  if (orientation_.mirrors_y) box.gravity.y = 1 - box.gravity.y;
  return thumbnail_level(size_, box);
}

Bitmap Thumbnailer::make(const ThumbnailBox& box) {
  Level level = stored_level(box);
  level.region = PixelRect::of(large_.size());
  level.window = Rect::of(level.window.origin() / reduction_, level.window.size() / reduction_);
  Bitmap small = resize(large_, level);
  if (!colors_.empty()) {
    StraightBitmap straight = unpremultiplied(std::move(small));
    Warnings own;
    convert_to_srgb(straight.pixels(), colors_, own);
    for (std::string& warning : own) warn_once(warnings_, std::move(warning));
    small = premultiplied(std::move(straight));
  }
  return upright(std::move(small), orientation_);
}

}  // namespace offstage::image
