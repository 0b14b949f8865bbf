#pragma once

#include "text/face.hpp"
#include "text/harfbuzz.hpp"

namespace offstage::text {

/// How a face differs from what its font holds.
struct Variation {
  int weight = 400;  ///< On a variable font's axis, like `optical_size`.
  double optical_size = 0;
  bool thickened = false;
  bool slanted = false;
};

std::shared_ptr<const Face> make_open_type_face(hb_face_t* tables, const Variation& variation, const Digest& digest);

}  // namespace offstage::text
