#pragma once

#include <span>

#include "base/bytes.hpp"
#include "image/bitmap.hpp"

/// ICC profiles. One that cannot be read is bad input. One for another kind of pixel, as a CMYK profile left in an RGB
/// file, says nothing about the picture and is passed over.
namespace offstage::image {

/// `pixels` have straight alpha, which is kept. An empty profile, or any form of sRGB's, changes nothing.
void convert_to_srgb(std::span<Rgba8> pixels, ByteView profile);

/// `pixels` hold cyan, magenta, yellow and black, with 255 for no ink. They become opaque sRGB.
void convert_inks_to_srgb(std::span<Rgba8> pixels, ByteView profile);

}  // namespace offstage::image
