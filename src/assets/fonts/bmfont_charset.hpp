#pragma once

#include <string>

#include "text/font/bitmap_font.hpp"

namespace offstage::assets {

/// Gives their Unicode numbers to the letters of a BMFont that numbers them by a `charset`: one of Windows's, by name
/// or number, or an encoding that iconv knows. False if it is neither, and that leaves some letters in doubt.
bool renumber_as_unicode(text::BitmapMetrics& metrics, const std::string& charset);

}  // namespace offstage::assets
