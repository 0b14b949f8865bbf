#pragma once

#include "image/bitmap.hpp"

/// The measure of colour and the test for antialiasing that pixelmatch 5 and 6, Playwright and odiff share.
namespace offstage::image {

/// Whether two pixels, flattened onto white, are further apart than `threshold`, where 1 is red against cyan.
bool looks_different(Rgba8 first, Rgba8 second, double threshold);

/// The same with odiff's rounding to 12 bits of fraction, which forgives a few more pixels that are on the threshold.
bool looks_different_to_odiff(Rgba8 first, Rgba8 second, double threshold);

/// No pixel looks different whose channels all change by this much or less.
int invisible_delta(double threshold);

/// Whether the pixel lies on a slope between two flat areas, in either picture. Only their common part is read.
bool is_antialiasing(const StraightBitmap& first, const StraightBitmap& second, int x, int y);

}  // namespace offstage::image
