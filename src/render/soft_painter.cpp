#include "render/soft_painter.hpp"

#include "image/alpha.hpp"
#include "render/pixels.hpp"

namespace offstage::render {
namespace {

using draw::Blend;

constexpr int rows_ahead = 3;

void fetch_ahead(std::span<const image::Rgba8> pixels) {
  constexpr std::size_t line_pixels = 16;
  constexpr std::size_t max_pixels = 8 * line_pixels;
  for (std::size_t x = 0; x < std::min(pixels.size(), max_pixels); x += line_pixels) __builtin_prefetch(&pixels[x], 1);
  __builtin_prefetch(&pixels.back(), 1);
}

}  // namespace

bool SoftPainter::can_draw(const Surface& target, const Fill& fill, const Cover& cover, const Blend& blend) {
  return target.texture->is_mirrored() && SoftFill::can_take(fill) && SoftCover::can_take(cover) &&
         SoftBlend::can_take(blend);
}

void SoftPainter::draw(const Surface& target, const Fill& fill, const Cover& cover, const Blend& blend) {
  const PixelRect area = pixels_centred(cover.outline.bounds(), target.viewport);
  if (area.empty()) return;
  const bool hides = blend == Blend::replace() || (blend == Blend::normal() && fill.opaque);
  const bool replaces_all = hides && cover.whole();
  const bool solid = fill.features == 0 && (hides || blend == Blend::normal());
  image::flood(std::span(solid_).first(solid ? std::min(area.width, longest_run) : 0), packed(fill.color));
  cover_.take(cover, area);
  fill_.take(fill, area);
  blend_.take(replaces_all ? Blend::replace() : blend, cover.in_fill);

  const PixelRect texels = target.texels(area);
  image::Bitmap& bitmap =
      replaces_all ? target.texture->pixels_to_replace(texels) : target.texture->pixels_to_change(texels);
  for (int y = area.y; y < area.bottom(); ++y) {
    const std::span<image::Rgba8> row = bitmap.row(y - target.viewport.y);
    // The CPU does not foresee steps of a whole row.
    if (y + rows_ahead < area.bottom())
      fetch_ahead(bitmap.row(y + rows_ahead - target.viewport.y).subspan(texels.x, texels.width));
    for (const CoveredRun& run : cover_.row(y)) {
      for (int done = 0; done < run.count; done += longest_run) {
        const int x = run.x + done;
        const int count = std::min(longest_run, run.count - done);
        const std::span<image::Rgba8> pixels = row.subspan(x - target.viewport.x, count);
        if (!solid || run.shares != nullptr) {
          blend_.lay(fill_.colors(x, y, count), run.shares != nullptr ? run.shares + done : nullptr, pixels);
        } else if (hides) {
          std::copy_n(solid_.begin(), count, pixels.begin());
        } else {
          image::overlay(pixels, solid_.data(), simd_);
        }
      }
    }
  }
}

}  // namespace offstage::render
