#include "render/stamper.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "render/pixels.hpp"

namespace offstage::render {
namespace {

constexpr std::size_t most_waiting = 16'384;
/// Past this many, looking for a stamp in a patch's way costs more than a draw call.
constexpr std::size_t most_searched = 512;
/// A band of a surface is about this large, so that it stays in the processor's cache.
constexpr int band_pixels = 1 << 17;
/// Fetching a window and putting it back costs as much as it would for this many more pixels.
constexpr std::int64_t window_charge = 4096;

}  // namespace

bool Stamper::suits(const Surface& target, const Cover& cover, const draw::Blend& blend) {
  const bool plain = cover.features == 0 ? cover.rectangular : cover.features == feature::edge_ramp && cover.uncut;
  return plain && cover.bias == 0 && cover.gain == 1 && target.texture->format() == Format::rgba8 &&
         (blend == draw::Blend::normal() || blend == draw::Blend::add());
}

bool Stamper::has_room_for(const Surface& target) const {
  return stamps_.empty() || (target.texture == target_.texture && stamps_.size() < most_waiting);
}

void Stamper::add(const Surface& target, image::Stamp stamp, const Cover& cover, const draw::Blend& blend) {
  stamp.area = pixels_centred(cover.outline.bounds(), target.viewport);
  if (stamp.area.empty()) return;
  stamp.adds = blend == draw::Blend::add();
  if (cover.features == feature::edge_ramp) {
    stamp.edges = std::array<image::Stamp::Edge, 4>{};
    std::ranges::transform(cover.edges, stamp.edges->begin(),
                           [](const HalfPlane& edge) { return image::Stamp::Edge{edge.normal, edge.offset}; });
  }
  if (stamps_.empty()) target_ = target;
  bounds_ = stamps_.empty() ? stamp.area : around(bounds_, stamp.area);
  stamps_.push_back(stamp);
  if (counts_.meter != nullptr) {
    counts_.meter->enqueue(draw::Meter::Queue::stamps, static_cast<double>(stamp.area.size().area()));
  }
}

bool Stamper::lets_pass(const Surface& target, const Cover& cover) const {
  if (stamps_.empty()) return true;
  if (target.texture != target_.texture) return false;
  const PixelRect area = pixels_touched(cover.outline.bounds(), bounds_);
  const auto in_the_way = [&](const image::Stamp& stamp) { return !overlap(stamp.area, area).empty(); };
  return area.empty() || (stamps_.size() <= most_searched && std::ranges::none_of(stamps_, in_the_way));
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

  attach(gl_, GL_READ_FRAMEBUFFER, *target_.texture);
  PixelRect rows{bounds_.x, bounds_.y, bounds_.width, band_rows};
  for (const auto& band : bands_) {
    PixelRect all;
    std::int64_t one_by_one = 0;
    for (const image::Stamp* stamp : band) {
      const PixelRect own = overlap(stamp->area, rows);
      all = around(all, own);
      one_by_one += own.size().area() + window_charge;
    }
    if (one_by_one > all.size().area()) {
      work_on(all, band);
    } else {
      for (const image::Stamp* const& stamp : band) work_on(overlap(stamp->area, rows), {&stamp, 1});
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

void Stamper::work_on(const PixelRect& window, std::span<const image::Stamp* const> stamps) {
  const PixelRect texels = target_.texels(window);
  pixels_.reshape(window.size());
  gl_.ReadPixels(texels.x, texels.y, texels.width, texels.height, GL_RGBA, GL_UNSIGNED_BYTE, pixels_.pixels().data());
  for (const image::Stamp* stamp : stamps) image::apply_stamp(*stamp, pixels_, window);
  target_.texture->write(texels, pixels_.pixels().data(), window.width);
}

}  // namespace offstage::render
