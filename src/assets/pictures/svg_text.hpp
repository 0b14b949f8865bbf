#pragma once

#include <vector>

#include "assets/library.hpp"
#include "image/svg/svg.hpp"

namespace offstage::assets {

struct SvgFonts {
  std::vector<image::SvgFont> fonts;  ///< Empty if there is no text.
  std::vector<File> installed;        ///< Those of them that are the machine's.
  image::Warnings warnings;
};

/// The built-in font, those that the SVG brings, and the installed families that it names. A family that is none of
/// these is a warning, and a character that none has is bad input.
SvgFonts choose_svg_fonts(Library& library, const image::SvgText& text);

}  // namespace offstage::assets
