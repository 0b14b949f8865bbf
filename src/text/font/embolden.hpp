#pragma once

#include "geometry/path.hpp"

namespace offstage::text {

/// A glyph's closed contours, each moved `amount` away from the ink. The amount is small beside the glyph.
Path emboldened(const Path& outline, double amount);

}  // namespace offstage::text
