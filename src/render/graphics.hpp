#pragma once

#include "render/budget.hpp"
#include "render/counts.hpp"
#include "render/device.hpp"
#include "render/surface_pool.hpp"

namespace offstage::render {

/// Makes surfaces and has a device draw into them, keeping track of the work, and of which are opaque or blank.
class Graphics {
 public:
  Graphics(Device& device, Counts& counts) : device_(device), counts_(counts), pool_(device) {}

  /// `working` is the format of the frame's surfaces.
  void begin_frame(Format working, Budget budget);
  Format working_format() const { return working_; }
  Device& device() { return device_; }
  const Budget& budget() const { return budget_; }
  void charge(double pixels) { budget_.add_pixels(pixels); }
  Counts& counts() { return counts_; }

  /// Its pixels have no value yet.
  Surface uncleared(const PixelRect& area, Format format);
  Surface cleared(const PixelRect& area, const Color& color = {});
  Surface filled(Shade shade, const PixelRect& area) { return filled(std::move(shade), area, working_); }
  Surface filled(Shade shade, const PixelRect& area, Format format);
  /// `area` of `source`, which is transparent beyond its own.
  Surface copy(const Surface& source, const PixelRect& area);
  /// The same without a copy, where `source` holds the area.
  Surface fitted(Surface source, const PixelRect& area);
  /// The same pixels as the whole of a texture.
  Surface cropped(const Surface& source);

  void fill(Surface& target, DrawCommand command);
  Surface blurred(const Surface& surface, Vec2 sigma, image::BlurEdge edge);
  Surface shaded(const ShaderCall& call, const PixelRect& area);
  /// As a texture of that storage holds it.
  Surface stored(const Surface& drawn, draw::Storage storage);

 private:
  Device& device_;
  Counts& counts_;
  SurfacePool pool_;
  Budget budget_;
  Format working_ = Format::rgba8;
};

}  // namespace offstage::render
