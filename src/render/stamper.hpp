#pragma once

#include <span>
#include <vector>

#include "draw/paint.hpp"
#include "image/stamp.hpp"
#include "render/patch.hpp"

namespace offstage::render {

/// Lays pictures on surfaces with the processor, which is several times quicker than a software driver's shaders.
/// Whether a patch comes this way depends on that patch alone, so its pixels never depend on its neighbours.
class Stamper {
 public:
  Stamper(const GladGLContext& gl, Counts& counts) : gl_(gl), counts_(counts) {}

  /// Whether stamps can be laid on that surface, through that cover and with that blend.
  static bool suits(const Surface& target, const Cover& cover, const draw::Blend& blend);

  /// Whether a stamp for that surface can wait with those that are waiting.
  bool has_room_for(const Surface& target) const;
  /// The picture must last until `flush`.
  void add(const Surface& target, image::Stamp stamp, const Cover& cover, const draw::Blend& blend);
  /// Whether a patch can be drawn ahead of the stamps that are waiting, and give the same pixels.
  bool lets_pass(const Surface& target, const Cover& cover) const;

  void flush();
  void discard();

 private:
  /// Fetches the pixels of `window`, lays the stamps on them, and puts them back.
  void work_on(const PixelRect& window, std::span<const image::Stamp* const> stamps);

  const GladGLContext& gl_;
  Counts& counts_;
  Surface target_;
  PixelRect bounds_;
  std::vector<image::Stamp> stamps_;
  std::vector<std::vector<const image::Stamp*>> bands_;
  image::Bitmap pixels_;
};

}  // namespace offstage::render
