#pragma once

#include <optional>
#include <string_view>

#include "base/bytes.hpp"
#include "image/codec/warnings.hpp"
#include "image/color/color_space.hpp"

/// What AVIF and HEIC share: both are HEIF files, made of boxes.
namespace offstage::image {

bool is_avif(ByteView file);
bool is_heic(ByteView file);

/// The libraries would see that a file is cut off only when they decode it.
void check_heif_is_whole(std::string_view format, ByteView file);

/// From an `nclx` tag. Nothing for sRGB.
std::optional<RgbSpace> heif_color_space(int primaries, int transfer, Warnings& warnings);

}  // namespace offstage::image
