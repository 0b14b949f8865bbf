#pragma once

#include "raster/polygons.hpp"
#include "raster/track.hpp"

namespace offstage::raster {

/// Adds the outline of what `pen` covers along `track`, to be filled by the nonzero rule. Dashes are already cut.
void outline_stroke(const Track& track, const Pen& pen, const View& view, Polygons& outline);

}  // namespace offstage::raster
