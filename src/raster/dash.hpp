#pragma once

#include <functional>
#include <span>

#include "raster/contour.hpp"

namespace offstage::raster {

/// Gives `draw` each dash of the tracks. As in SVG, the pattern starts afresh on each, a pattern of odd length is
/// taken twice, and one that adds up to nothing is a solid line. More than limits::dashes are bad input.
void for_each_dash(std::span<const Contour> contours, std::span<const double> pattern,
                   const std::function<void(const Contour&)>& draw);

}  // namespace offstage::raster
