#pragma once

#include <functional>
#include <span>

#include "base/bytes.hpp"
#include "image/bitmap.hpp"
#include "image/codec/warnings.hpp"
#include "image/color/color_space.hpp"
#include "image/deep_pixels.hpp"

/// Converts to sRGB through Little CMS. A profile that is damaged, or is for another kind of pixel, gets a warning and
/// is not used.
namespace offstage::image {

/// `pixels` have straight alpha, which is kept. If they were rounded from 16 bits, `whole` reads those. False if
/// nothing changes, as with any form of sRGB's profile.
bool convert_to_srgb(std::span<Rgba8> pixels, const ColorTags& tags, Warnings& warnings,
                     const std::function<DeepPixels()>& whole = {});

/// `pixels` hold cyan, magenta, yellow and black, with 255 for no ink. They become opaque sRGB.
void convert_inks_to_srgb(std::span<Rgba8> pixels, ByteView profile, Warnings& warnings);

}  // namespace offstage::image
