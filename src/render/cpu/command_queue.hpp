#pragma once

#include <cstdint>
#include <vector>

#include "base/system/thread_pool.hpp"
#include "render/coverage/rasterizer.hpp"
#include "render/cpu/span_painter.hpp"
#include "render/device.hpp"

namespace offstage::render::cpu {

/// Gathers one surface's commands, and replays them in full-width bands, which stay in the cache and which threads
/// share. A row's pixels do not depend on the band that it falls in.
class CommandQueue {
 public:
  /// The pool outlives it.
  CommandQueue(ThreadPool& threads, Simd simd) : threads_(threads), simd_(simd), glyphs_(simd) {}

  /// Draws what waits first, if that is for another surface or there is much of it.
  void add(const Surface& target, DrawCommand&& command);
  void flush();
  void discard();

 private:
  struct Entry {
    DrawCommand command;
    Geometry geometry;
    std::vector<RampSegment> segments;
  };

  bool hides_what_waits(const DrawCommand& command) const;
  void find_edges(int threads);
  void draw_band(const std::vector<std::uint32_t>& band, raster::Rows rows, Rasterizer& rasterizer) const;

  ThreadPool& threads_;
  Simd simd_;
  raster::GlyphCache glyphs_;
  std::vector<Rasterizer> rasterizers_;  ///< One for each thread.

  Surface target_;
  std::vector<Entry> entries_;
  std::vector<std::uint32_t> outlines_;  ///< The entries that need edges.
  std::vector<std::vector<std::uint32_t>> bands_;
  std::int64_t pixels_ = 0;
  std::size_t parts_ = 0;  ///< Points, glyphs and stops, which take memory while they wait.
};

}  // namespace offstage::render::cpu
