#pragma once

#include "base/bytes.hpp"

namespace offstage::image {

/// Refuses a GIF that is over the limit, that stops before its trailer, or whose first frame is short of pixels.
/// stb_image would leave such a frame blank in silence. It returns the number of frames.
int check_gif(ByteView file);

}  // namespace offstage::image
