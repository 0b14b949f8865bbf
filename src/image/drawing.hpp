#pragma once

#include <memory>

#include "geometry/affine.hpp"
#include "geometry/color.hpp"
#include "image/picture.hpp"

namespace offstage::image {

/// A picture made of shapes, which is sharp at any size and turn. Its `size` is its own size in whole pixels.
class Drawing : public Picture {
 public:
  using Picture::Picture;

  const Drawing* drawing() const final { return this; }
  std::shared_ptr<const Pixels> pixels() const final { return level(Level::of(PixelRect::of(size), size), nullptr); }
  std::shared_ptr<const Pixels> level(const Level& level, ThreadPool* pool) const final;

  virtual Vec2 exact_size() const = 0;
  /// `to_pixels` starts from where the picture is the unit square. Shapes that reach past that are not cut.
  virtual std::shared_ptr<const Pixels> drawn(const Affine& to_pixels, PixelSize room) const = 0;
  /// The same, with another `currentColor`.
  virtual SharedPicture in_color(const Color& color) const = 0;

  /// Stands for the result of `drawn`.
  Digest key_of(const Affine& to_pixels, PixelSize room) const;
};

}  // namespace offstage::image
