#pragma once

#include "text/font/face.hpp"
#include "text/font/harfbuzz.hpp"
#include "text/font/svg_glyphs.hpp"

namespace offstage::text {

/// How a face differs from what its font holds.
struct Variation {
  int weight = 400;  ///< On a variable font's axis, like `optical_size`.
  double optical_size = 0;
  bool thickened = false;
  bool slanted = false;
  Settings axes{};
};

std::shared_ptr<const Face> make_open_type_face(hb_face_t* tables, std::shared_ptr<const SvgGlyphs> svg,
                                                const Variation& variation, const Digest& digest);

}  // namespace offstage::text
