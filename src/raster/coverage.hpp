#pragma once

#include <cstddef>
#include <cstdint>
#include <variant>

#include "geometry/path.hpp"

/// Paths to 8-bit coverage masks. Any thread may call these at any time.
namespace offstage::raster {

/// A rectangle outside which the filled or stroked path covers nothing. It is cheap, and not always the least one.
Rect bounds(const Path& path, const std::variant<FillRule, Pen>& style, const Affine& transform);

/// The least such rectangle, were a dashed stroke solid. It costs as much as outlining the stroke.
Rect tight_bounds(const Path& path, const std::variant<FillRule, Pen>& style, const Affine& transform);

/// Overwrites `area.height` rows of `area.width` bytes, `stride` apart, with how much of each pixel of `area` the path
/// covers. The path may reach any distance beyond the area. A transform that flattens the plane covers nothing.
/// Too many dashes are bad input.
void cover(const Path& path, const std::variant<FillRule, Pen>& style, const Affine& to_pixels, const PixelRect& area,
           std::uint8_t* mask, std::size_t stride);

}  // namespace offstage::raster
