#pragma once

#include <span>

#include "image/codec/png/png_chunks.hpp"
#include "image/codec/warnings.hpp"
#include "image/color/color_space.hpp"

namespace offstage::image {

/// From the first of these that the file has and that can be used: cICP, iCCP, sRGB, Adobe RGB in eXIf, and gAMA with
/// cHRM.
ColorTags png_color_tags(std::span<const PngChunk> chunks, Warnings& warnings);

}  // namespace offstage::image
