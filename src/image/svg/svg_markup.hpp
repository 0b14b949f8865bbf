#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "geometry/affine.hpp"
#include "geometry/color.hpp"
#include "image/bitmap.hpp"
#include "image/svg/svg_fonts.hpp"

namespace offstage::image {

/// An SVG's root element with all that it refers to inside it. Its pictures take long to make, so until it is drawn
/// each is only a hole. Any number of threads may draw it.
struct SvgMarkup {
  /// Gives a data: URI. The SVG is shown about `side` pixels across.
  using Hole = std::function<std::string(int side, std::span<const SvgFont> fonts)>;

  std::string text;  ///< Its first attribute is `style`.
  Vec2 size;
  bool has_filter = false;
  std::string hole_word;  ///< No file can hold it. A hole is this, its number and a full stop.
  std::vector<Hole> holes;

  Bitmap draw(const Affine& to_pixels, PixelSize room, const std::optional<Color>& color,
              std::span<const SvgFont> fonts) const;
};

}  // namespace offstage::image
