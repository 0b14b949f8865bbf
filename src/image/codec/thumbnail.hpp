#pragma once

#include <cstdint>
#include <span>

#include "base/bytes.hpp"
#include "geometry/rect.hpp"
#include "image/bitmap.hpp"
#include "image/codec/decode_options.hpp"
#include "image/codec/warnings.hpp"
#include "image/color/color_space.hpp"
#include "image/orientation.hpp"
#include "image/resize.hpp"

namespace offstage::image {

enum class Fit : std::uint8_t {
  contain,  ///< The whole picture inside the box. Sides round to the nearest pixel, and are at least 1.
  cover,    ///< Exactly the box, cut to its shape.
};

struct ThumbnailBox {
  PixelSize size;  ///< One side may be 0, and then follows from the other.
  Fit fit = Fit::contain;
  Vec2 gravity{0.5, 0.5};  ///< The share of a cut that falls on the left, and on the top.
  bool enlarges = false;   ///< Under `contain`. `cover` always does.
};

/// A result over the limit on a side is bad input.
PixelSize thumbnail_size(PixelSize source, const ThumbnailBox& box);
/// The part of a picture that is shown, and the size that it takes. Either may be over its limit, as bad input.
Level thumbnail_level(PixelSize source, const ThumbnailBox& box);

/// A picture file, decoded once and no larger than some boxes need. It is quicker than a Picture's levels, as it
/// converts colours and turns pixels upright only once they are few.
class Thumbnailer {
 public:
  /// It fails as `decode` does. Of an animation it takes the still picture.
  Thumbnailer(ByteView file, std::span<const ThumbnailBox> boxes, const DecodeOptions& options = {});

  /// Upright and in sRGB, for one of the boxes.
  Bitmap make(const ThumbnailBox& box);
  /// Those so far.
  const Warnings& warnings() const { return warnings_; }

 private:
  Level stored_level(ThumbnailBox box) const;

  PixelSize size_;
  Orientation orientation_;
  int reduction_ = 1;
  Bitmap large_;
  ColorTags colors_;
  Warnings warnings_;
};

}  // namespace offstage::image
