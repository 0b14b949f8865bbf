#include "assets/pictures/frame_cache.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "assets/pictures/lazy_picture.hpp"
#include "geometry/affine.hpp"
#include "image/quantize.hpp"

namespace offstage::assets {
namespace {

void copy_rectangle(const image::Bitmap& sheet, const AtlasFrame& frame, image::Bitmap& upright) {
  const PixelRect& from = frame.stored;
  const PixelRect& to = frame.trimmed;
  for (int y = 0; y < to.height && to.width > 0; ++y) {
    const std::span<image::Rgba8> row = upright.row(to.y + y).subspan(to.x, to.width);
    if (frame.turn == Turn::clockwise) {
      for (int x = 0; x < to.width; ++x) row[x] = sheet.row(from.y + x)[from.right() - 1 - y];
    } else if (frame.turn == Turn::anticlockwise) {
      for (int x = 0; x < to.width; ++x) row[x] = sheet.row(from.bottom() - 1 - x)[from.x + y];
    } else if (frame.turn == Turn::half) {
      std::ranges::reverse_copy(sheet.row(from.bottom() - 1 - y).subspan(from.x, to.width), row.begin());
    } else {
      std::ranges::copy(sheet.row(from.y + y).subspan(from.x, to.width), row.begin());
    }
  }
}

/// The pixels whose centres lie in the triangle or on its edge.
void copy_triangle(const image::Bitmap& sheet, std::span<const MeshCorner> corners, image::Bitmap& upright) {
  constexpr double rounding = 1e-9;
  const auto& [a, b, c] = std::tie(corners[0], corners[1], corners[2]);
  const auto to_weights = Affine{b.position - a.position, c.position - a.position, a.position}.inverse();
  if (!to_weights) return;
  const Affine to_sheet{b.stored - a.stored, c.stored - a.stored, a.stored};
  const auto texel = [](double place, int side) { return std::clamp(static_cast<int>(place + rounding), 0, side - 1); };
  const PixelRect area = pixels_touched(Rect::of(a.position, {}).including(b.position).including(c.position),
                                        PixelRect::of(upright.size()));
  for (int y = area.y; y < area.bottom(); ++y) {
    for (int x = area.x; x < area.right(); ++x) {
      const Vec2 weights = to_weights->point({x + 0.5, y + 0.5});
      if (!(std::min({weights.x, weights.y, 1 - weights.x - weights.y}) >= -rounding)) continue;
      const Vec2 stored = to_sheet.point(weights);
      upright.row(y)[x] = sheet.row(texel(stored.y, sheet.height()))[texel(stored.x, sheet.width())];
    }
  }
}

image::Bitmap unpack_frame(const image::Bitmap& sheet, const AtlasFrame& frame) {
  image::Bitmap upright(frame.size);
  if (!frame.mesh.empty() || frame.trimmed.size() != frame.size) std::ranges::fill(upright.pixels(), image::Rgba8{});
  if (frame.mesh.empty()) copy_rectangle(sheet, frame, upright);
  for (std::size_t i = 0; i < frame.mesh.size(); i += 3)
    copy_triangle(sheet, std::span(frame.mesh).subspan(i, 3), upright);
  return upright;
}

std::size_t bytes_of(const image::Picture& picture) {
  return static_cast<std::size_t>(picture.size.area()) * sizeof(image::Rgba8);
}

}  // namespace

image::SharedPicture reduced_picture(const Library& library, image::SharedPicture picture, const Reduction& reduction) {
  if (reduction.changes_nothing()) return picture;
  const auto [red, green, blue, alpha] = reduction.bits;
  return derived_picture(
      std::move(picture), fmt::format("bits {} {} {} {} {}", red, green, blue, alpha, reduction.dither),
      [reduction](const image::Pixels& whole) {
        return image::quantize(whole.bitmap, reduction.bits, reduction.dither);
      },
      library.pixels());
}

std::shared_ptr<const image::Picture> FrameCache::picture(const image::Picture& sheet, const AtlasFrame& frame,
                                                          const Reduction& reduction) {
  const Key key{&frame, sheet.digest, reduction};
  std::unique_lock lock(mutex_);
  if (auto known = made_[key].lock()) return known;
  lock.unlock();
  image::Bitmap bitmap = unpack_frame(sheet.pixels()->bitmap, frame);
  if (!reduction.changes_nothing()) bitmap = image::quantize(bitmap, reduction.bits, reduction.dither);
  std::shared_ptr<const image::Picture> made = image::picture_of(std::move(bitmap));
  lock.lock();
  made_[key] = made;
  newest_.push_back(made);
  held_ += bytes_of(*made);
  for (; held_ > capacity && newest_.size() > 1; newest_.pop_front()) held_ -= bytes_of(*newest_.front());
  return made;
}

}  // namespace offstage::assets
