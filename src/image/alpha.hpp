#pragma once

#include <span>

#include "image/bitmap.hpp"

/// The project's only changes between straight and premultiplied alpha. Both round to the nearest level.
namespace offstage::image {

void premultiply(std::span<Rgba8> pixels);
/// Colour under zero alpha becomes 0, and colour above alpha becomes 255.
void unpremultiply(std::span<Rgba8> pixels);

/// These take over the bitmap's memory.
Bitmap premultiplied(StraightBitmap bitmap);
StraightBitmap unpremultiplied(Bitmap bitmap);

bool is_opaque(std::span<const Rgba8> pixels);

}  // namespace offstage::image
