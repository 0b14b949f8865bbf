#pragma once

#include "raster/contour.hpp"
#include "raster/polygons.hpp"

namespace offstage::raster {

/// The furthest from its path that a pen can mark.
double furthest_mark(const Pen& pen);

/// Adds the outline of what `pen` covers along `contour`, to be filled by the nonzero rule. Dashes are already cut.
void outline_stroke(const Contour& contour, const Pen& pen, const View& view, Polygons& outline);

}  // namespace offstage::raster
