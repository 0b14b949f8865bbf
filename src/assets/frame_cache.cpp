#include "assets/frame_cache.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "geometry/affine.hpp"
#include "image/quantize.hpp"

namespace offstage::assets {
namespace {

void copy_rectangle(const image::Bitmap& sheet, const AtlasFrame& frame, image::Bitmap& upright) {
  const PixelRect& from = frame.stored;
  const PixelRect& to = frame.trimmed;
  for (int y = 0; y < to.height && to.width > 0; ++y) {
    const std::span<image::Rgba8> row = upright.row(to.y + y).subspan(to.x, to.width);
    if (frame.rotated) {
      for (int x = 0; x < to.width; ++x) row[x] = sheet.row(from.y + x)[from.right() - 1 - y];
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

/// Its digest and its opacity come from its pixels alone.
std::shared_ptr<const image::Picture> picture_of_pixels(image::Bitmap bitmap) {
  const std::span<const image::Rgba8> pixels = bitmap.pixels();
  const Digest content = Digest::of({reinterpret_cast<const std::uint8_t*>(pixels.data()), pixels.size_bytes()});
  const Digest digest = Hasher().add(content).add(bitmap.width()).digest();
  const bool opaque = std::ranges::all_of(pixels, [](image::Rgba8 pixel) { return pixel.alpha == 255; });
  return std::make_shared<const image::Picture>(image::Picture{std::move(bitmap), digest, opaque});
}

}  // namespace

std::shared_ptr<const image::Picture> load_reduced(Library& library, const std::filesystem::path& path,
                                                   std::shared_ptr<const image::Picture> picture,
                                                   const Reduction& reduction) {
  if (reduction.changes_nothing()) return picture;
  Hasher recipe;
  recipe.add(picture->digest).add(reduction.dither);
  for (const int bits : reduction.bits) recipe.add(bits);
  const auto reduce = [&](ByteView /*bytes*/, const Digest& /*digest*/) {
    const auto reduced = picture_of_pixels(image::quantize(picture->bitmap, reduction.bits, reduction.dither));
    return Library::Decoded{reduced, reduced->bitmap.pixels().size_bytes()};
  };
  return library.load<image::Picture>(path, "reduced " + recipe.digest().hex(), reduce).content;
}

std::shared_ptr<const image::Picture> FrameCache::picture(const image::Picture& sheet, const AtlasFrame& frame,
                                                          const Reduction& reduction) {
  const Key key{&frame, sheet.digest, reduction};
  std::unique_lock lock(mutex_);
  if (auto known = made_[key].lock()) return known;
  lock.unlock();
  image::Bitmap bitmap = unpack_frame(sheet.bitmap, frame);
  if (!reduction.changes_nothing()) bitmap = image::quantize(bitmap, reduction.bits, reduction.dither);
  std::shared_ptr<const image::Picture> made = picture_of_pixels(std::move(bitmap));
  lock.lock();
  made_[key] = made;
  newest_.push_back(made);
  held_ += made->bitmap.pixels().size_bytes();
  for (; held_ > capacity && newest_.size() > 1; newest_.pop_front())
    held_ -= newest_.front()->bitmap.pixels().size_bytes();
  return made;
}

}  // namespace offstage::assets
