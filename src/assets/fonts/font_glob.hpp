#pragma once

#include <utility>
#include <vector>

#include "assets/fonts/glob.hpp"
#include "assets/library.hpp"
#include "text/font/font.hpp"

namespace offstage::assets {

/// The fonts that a glob matches.
struct FontGlob {
  GlobMatches matches;
  text::Fonts fonts;                        ///< In the order of their files. Those of one family and look are joined.
  std::vector<Loaded<text::Font>> sources;  ///< Each of those fonts, or else each of its subsets.
  std::vector<std::filesystem::path> bmfonts;  ///< Not read.
};

/// Files that are not named as fonts are passed over, and so is a WOFF beside its WOFF2. No font at all is bad input.
std::shared_ptr<const FontGlob> load_font_glob(Library& library, const std::filesystem::path& pattern);

}  // namespace offstage::assets
