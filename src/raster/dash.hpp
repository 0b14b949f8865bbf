#pragma once

#include <functional>
#include <span>

#include "raster/contour.hpp"

namespace offstage::raster {

/// Gives `draw` what the pen's trim and dashes leave of the contours. Too many dashes are bad input.
void for_each_dash(std::span<const Contour> contours, const Pen& pen, const std::function<void(const Contour&)>& draw);

}  // namespace offstage::raster
