#pragma once

#include <cstddef>
#include <cstdint>

#include "geometry/path.hpp"
#include "raster/polygons.hpp"

namespace offstage::raster {

/// Fills the polygons, antialiased, into a mask that is all zero. Its rows may have any alignment.
void scan(const Polygons& polygons, FillRule rule, PixelSize size, std::uint8_t* mask, std::size_t stride);

}  // namespace offstage::raster
