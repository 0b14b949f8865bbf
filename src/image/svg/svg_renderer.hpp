#pragma once

#include <span>
#include <string_view>

#include "image/bitmap.hpp"
#include "image/svg/svg_fonts.hpp"

namespace offstage::image {

/// Draws a whole SVG file through librsvg, which reads no other file, and knows no font but `fonts`. The document's
/// own width and height are `size`.
Bitmap draw_svg(std::string_view markup, PixelSize size, std::span<const SvgFont> fonts = {});

}  // namespace offstage::image
