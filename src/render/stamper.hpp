#pragma once

#include <vector>

#include "draw/paint.hpp"
#include "image/stamp.hpp"
#include "render/patch.hpp"

namespace offstage::render {

/// Lays plain pictures with the CPU, in whole numbers. They wait, so that thousands can be laid a band of the
/// surface at a time, while that is in the cache. As with a SoftPainter, a patch alone decides whether it comes this
/// way.
class Stamper {
 public:
  Stamper(Counts& counts, Simd simd) : counts_(counts), simd_(simd) {}

  /// Whether the CPU has the fill's texels, and can look them up.
  static bool can_show(const Fill& fill);
  /// Such a fill, over `area`.
  static image::Stamp stamp_of(const Fill& fill, const PixelRect& area);
  static bool can_draw(const Surface& target, const Fill& fill, const Cover& cover, const draw::Blend& blend);

  /// Whether a stamp for that surface can wait with those that are waiting.
  bool has_room_for(const Surface& target) const;
  /// The fill's texture must stay as it is until `flush`.
  void add(const Surface& target, const Fill& fill, const Cover& cover, const draw::Blend& blend);
  /// Whether a patch can be drawn ahead of the stamps that are waiting, and give the same pixels.
  bool lets_pass(const Surface& target, const Cover& cover) const;

  void flush();
  void discard();

 private:
  Counts& counts_;
  Simd simd_;
  Surface target_;
  PixelRect bounds_;
  std::vector<image::Stamp> stamps_;
  std::vector<std::vector<const image::Stamp*>> bands_;
};

}  // namespace offstage::render
