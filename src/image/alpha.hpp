#pragma once

#include <span>

#include "base/simd.hpp"
#include "image/bitmap.hpp"

/// The project's only changes between straight and premultiplied alpha. Both round to the nearest level.
namespace offstage::image {

void premultiply(std::span<Rgba8> pixels, Simd simd = best_simd());
/// Colour under zero alpha becomes 0, and colour above any other alpha becomes 255.
void unpremultiply(std::span<Rgba8> pixels, Simd simd = best_simd());

/// These take over the bitmap's memory.
Bitmap premultiplied(StraightBitmap bitmap);
StraightBitmap unpremultiplied(Bitmap bitmap);
/// For pixels that are opaque, or that their file held premultiplied.
Bitmap relabelled(StraightBitmap bitmap);

/// Puts one colour under every pixel. All are premultiplied.
void underlay(std::span<Rgba8> pixels, Rgba8 color, Simd simd = best_simd());

/// Gives every pixel one colour.
void flood(std::span<Rgba8> pixels, Rgba8 color);

bool is_opaque(std::span<const Rgba8> pixels);

}  // namespace offstage::image
