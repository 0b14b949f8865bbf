#include "render/cpu/command_queue.hpp"

#include <algorithm>
#include <utility>

#include "draw/item_error.hpp"

namespace offstage::render::cpu {
namespace {

constexpr std::size_t max_entries = 4'096;
constexpr std::size_t max_parts = 65'536;
/// A dashed path has far more points than its own.
constexpr std::size_t parts_of_dashes = max_parts / 64;
/// A band is at most this large, so that it stays in the cache.
constexpr int band_pixels = 1 << 17;
constexpr int min_band_rows = 8;
constexpr int max_band_rows = 128;
/// Waking a thread takes about as long as painting these.
constexpr std::int64_t pixels_for_thread = 1 << 16;
constexpr int outlines_in_part = 16;

/// Asks the cache for the start of them. Commands and their points lie far apart, and outgrow it.
/// GCC drops a call that only prefetches, unless it is inlined first.
template <class Item>
[[gnu::always_inline]] inline void prefetch(std::span<const Item> items) {
  constexpr std::size_t cache_line = 64;
  constexpr std::size_t max_bytes = 1024;
  const std::span<const std::byte> bytes = std::as_bytes(items);
  for (std::size_t at = 0; at < std::min(bytes.size(), max_bytes); at += cache_line) __builtin_prefetch(&bytes[at]);
}

}  // namespace

/// Such as a clear, under a picture that fills the frame. An outline stays, as it may be past a limit.
bool CommandQueue::hides_what_waits(const DrawCommand& command) const {
  const Coverage& coverage = command.coverage;
  return coverage.area == target_.viewport && command.blend == draw::Blend::replace() && coverage.is_whole() &&
         !coverage.cut && outlines_.empty();
}

void CommandQueue::add(const Surface& target, DrawCommand&& command) {
  if (target.texture != target_.texture || entries_.size() == max_entries || parts_ > max_parts || glyphs_.is_full()) {
    flush();
    glyphs_.trim();
    target_ = target;
  }
  if (hides_what_waits(command)) {
    entries_.clear();
    pixels_ = 0;
  }
  Entry& entry = entries_.emplace_back(std::move(command));
  const Coverage& coverage = entry.command.coverage;
  pixels_ += coverage.area.size().area();
  if (const auto* outline = std::get_if<Coverage::Outline>(&coverage.shape)) {
    outlines_.push_back(static_cast<std::uint32_t>(entries_.size() - 1));
    const Pen* const pen = std::get_if<Pen>(&outline->style);
    parts_ += outline->path->points().size() + (pen != nullptr && !pen->dash.empty() ? parts_of_dashes : 0);
  } else if (const auto* glyphs = std::get_if<Coverage::Glyphs>(&coverage.shape)) {
    entry.geometry.glyphs = glyphs_.place(*glyphs->run, glyphs->stroke, glyphs->to_pixels, coverage.area);
  }
  if (const auto* ramp = std::get_if<Ramp>(&entry.command.shade)) entry.segments = segments_of(*ramp);
  parts_ += entry.geometry.glyphs.size() + entry.segments.size();
}

void CommandQueue::flush() {
  if (entries_.empty()) return;
  const int threads = static_cast<int>(std::clamp<std::int64_t>(pixels_ / pixels_for_thread, 1, threads_.size()));
  while (std::ssize(rasterizers_) < threads) rasterizers_.emplace_back(simd_);
  find_edges(threads);

  const PixelRect& viewport = target_.viewport;
  const int evenly = threads > 1 ? viewport.height / (4 * threads) : max_band_rows;
  const int rows = std::clamp(std::min(band_pixels / viewport.width, evenly), min_band_rows, max_band_rows);
  const int count = (viewport.height - 1) / rows + 1;
  bands_.resize(std::max(bands_.size(), static_cast<std::size_t>(count)));
  for (std::uint32_t index = 0; index < entries_.size(); ++index) {
    const PixelRect area = target_.texels(entries_[index].command.coverage.area);
    for (int band = area.y / rows; band <= (area.bottom() - 1) / rows; ++band) bands_[band].push_back(index);
  }
  threads_.for_each(count, threads, [&](int band, int thread) {
    draw_band(bands_[band], {viewport.y + band * rows, viewport.y + (band + 1) * rows}, rasterizers_[thread]);
  });
  discard();
}

void CommandQueue::find_edges(int threads) {
  const auto count = static_cast<int>(outlines_.size());
  const int in_part = std::clamp(count / (4 * threads), 1, outlines_in_part);
  const auto outline_at = [&](int index) -> const Coverage::Outline& {
    return std::get<Coverage::Outline>(entries_[outlines_[index]].command.coverage.shape);
  };
  threads_.for_each((count + in_part - 1) / in_part, threads, [&](int part, int thread) {
    for (int index = part * in_part; index < std::min((part + 1) * in_part, count); ++index) {
      if (index + 2 < count) {
        prefetch(std::span(&outline_at(index + 2), 1));
        prefetch(outline_at(index + 1).path->points());
      }
      auto& [command, geometry, segments] = entries_[outlines_[index]];
      try {
        geometry.edges = rasterizers_[thread].edges_of(outline_at(index), command.coverage.area);
      } catch (const Error& error) {
        if (command.node == draw::NodeIndex::none) throw;
        throw draw::ItemError(error, command.node);
      }
    }
  });
}

void CommandQueue::draw_band(const std::vector<std::uint32_t>& band, raster::Rows rows, Rasterizer& rasterizer) const {
  for (std::size_t i = 0; i < band.size(); ++i) {
    if (i + 2 < band.size()) {
      prefetch(std::span(entries_).subspan(band[i + 2], 1));
      prefetch(entries_[band[i + 1]].geometry.edges.chains());
      prefetch(entries_[band[i + 1]].geometry.edges.points());
    }
    const auto& [command, geometry, segments] = entries_[band[i]];
    const PixelRect& area = command.coverage.area;
    const raster::Rows own{std::max(rows.top - area.y, 0), std::min(rows.bottom - area.y, area.height)};
    paint_spans(target_, command, segments, rasterizer.spans_of(command.coverage, geometry, own), simd_);
  }
}

void CommandQueue::discard() {
  target_ = {};
  entries_.clear();
  outlines_.clear();
  for (std::vector<std::uint32_t>& band : bands_) band.clear();
  pixels_ = 0;
  parts_ = 0;
}

}  // namespace offstage::render::cpu
