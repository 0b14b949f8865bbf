#pragma once

#include <optional>
#include <string_view>

#include "base/bytes.hpp"
#include "image/color/color_space.hpp"
#include "image/orientation.hpp"

/// An EXIF block has the form of a TIFF file. One that is damaged says nothing.
namespace offstage::image {

/// A JPEG's block starts with this, and some programs copy it into other formats.
inline constexpr std::string_view exif_label{"Exif\0\0", 6};

Orientation exif_orientation(ByteView exif);

/// Cameras name Adobe RGB here, and embed no profile.
std::optional<RgbSpace> exif_color_space(ByteView exif);

}  // namespace offstage::image
