#pragma once

#include "base/bytes.hpp"
#include "image/codec/movie_frame.hpp"

namespace offstage::image {

/// Makes each pixel opaque if it is at least half so, and else clear.
MovieFrame gif_frame(Bitmap bitmap);

/// Appends a frame's part of a GIF: the first has the header, and the last the end.
/// A pixel that has not changed is left as it is shown, so still areas do not flicker as palettes change.
void append_gif_frame(Bytes& file, const FrameInMovie& movie);

}  // namespace offstage::image
