#pragma once

#include <array>

#include "image/bitmap.hpp"

/// Colours that depend on no device, as opaque sRGB. Their white is D50, as in ICC profiles. What sRGB cannot show is
/// clipped.
namespace offstage::image {

using Xyz = std::array<float, 3>;

Rgba8 srgb_of_xyz(const Xyz& color);

/// `lightness` is from 0 to 100.
Rgba8 srgb_of_lab(float lightness, float a, float b);

}  // namespace offstage::image
