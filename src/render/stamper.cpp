#include "render/stamper.hpp"

#include <algorithm>
#include <cstddef>

#include "render/pixels.hpp"

namespace offstage::render {
namespace {

constexpr std::size_t max_waiting = 16'384;
/// Past this many, looking for a stamp in a patch's way costs more than laying them all.
constexpr std::size_t max_searched = 64;
/// A band of a surface is about this large, so that it stays in the CPU's cache.
constexpr int band_pixels = 1 << 17;

}  // namespace

bool Stamper::can_show(const Fill& fill) { return fill.clamped && fill.shading.source.texture->has_pixels(); }

image::Stamp Stamper::stamp_of(const Fill& fill, const PixelRect& area) {
  const Sampler& source = fill.shading.source;
  const Fill::Clamped clamped = fill.clamped.value_or(Fill::Clamped{});
  const PixelRect read = fill.verbatim ? moved(area, fill.verbatim->shift) : clamped.region;
  return {.picture = &source.texture->pixels(holds(clamped.region, read) ? read : clamped.region),
          .region = clamped.region,
          .to_texels = clamped.to_region,
          .nearest = source.filter == draw::Filter::nearest,
          .spread = Vec2{fill.spread[0], fill.spread[1]} * source.texture->size().vec(),
          .tint = fill.color,
          .area = area};
}

bool Stamper::can_draw(const Surface& target, const Fill& fill, const Cover& cover, const draw::Blend& blend) {
  const bool plain = cover.features == 0 ? cover.rectangular : cover.features == feature::edge_ramp && cover.uncut;
  return plain && cover.bias == 0 && cover.gain == 1 && target.texture->is_mirrored() &&
         (fill.features & ~feature::spread) == feature::picture && fill.corners == nullptr && can_show(fill) &&
         (blend == draw::Blend::normal() || blend == draw::Blend::add());
}

bool Stamper::has_room_for(const Surface& target) const {
  return stamps_.empty() || (target.texture == target_.texture && stamps_.size() < max_waiting);
}

void Stamper::add(const Surface& target, const Fill& fill, const Cover& cover, const draw::Blend& blend) {
  const PixelRect area = pixels_centred(cover.outline.bounds(), target.viewport);
  if (area.empty()) return;
  image::Stamp stamp = stamp_of(fill, area);
  stamp.adds = blend == draw::Blend::add();
  if (cover.features == feature::edge_ramp) {
    stamp.edges = std::array<image::Stamp::Edge, 4>{};
    std::ranges::transform(cover.edges, stamp.edges->begin(),
                           [](const HalfPlane& edge) { return image::Stamp::Edge{edge.normal, edge.offset}; });
  }
  if (stamps_.empty()) target_ = target;
  bounds_ = stamps_.empty() ? area : around(bounds_, area);
  stamps_.push_back(stamp);
  if (counts_.meter != nullptr) {
    counts_.meter->enqueue(draw::Meter::Queue::stamps, static_cast<double>(area.size().area()));
  }
}

bool Stamper::lets_pass(const Surface& target, const Cover& cover) const {
  if (stamps_.empty()) return true;
  if (target.texture != target_.texture) return false;
  const PixelRect area = pixels_touched(cover.outline.bounds(), bounds_);
  const auto in_the_way = [&](const image::Stamp& stamp) { return !overlap(stamp.area, area).empty(); };
  return area.empty() || (stamps_.size() <= max_searched && std::ranges::none_of(stamps_, in_the_way));
}

void Stamper::flush() {
  if (stamps_.empty()) return;
  const draw::Meter::Span shared(counts_.meter, draw::Meter::Queue::stamps);
  const int band_rows = std::max(1, band_pixels / bounds_.width);
  const auto band_of = [&](int y) { return static_cast<std::size_t>((y - bounds_.y) / band_rows); };
  bands_.resize(band_of(bounds_.bottom() - 1) + 1);
  for (auto& band : bands_) band.clear();
  for (const image::Stamp& stamp : stamps_) {
    for (std::size_t band = band_of(stamp.area.y); band <= band_of(stamp.area.bottom() - 1); ++band) {
      bands_[band].push_back(&stamp);
    }
  }

  PixelRect rows{bounds_.x, bounds_.y, bounds_.width, band_rows};
  for (const auto& band : bands_) {
    for (const image::Stamp* stamp : band) {
      const PixelRect part = overlap(stamp->area, rows);
      image::Bitmap& pixels = target_.texture->pixels_to_change(target_.texels(part));
      image::apply_stamp(*stamp, part, pixels, target_.viewport, simd_);
    }
    rows.y += band_rows;
  }
  ++counts_.draw_calls;
  discard();
}

void Stamper::discard() {
  stamps_.clear();
  target_ = {};
}

}  // namespace offstage::render
