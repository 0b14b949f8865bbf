#pragma once

#include <functional>
#include <memory>
#include <span>

#include "image/codec/png/png_chunks.hpp"
#include "image/codec/reel.hpp"

namespace offstage::image {

/// Makes pixels of a frame's compressed data, which may be in several pieces.
using PngFrameDecoder = std::function<StraightBitmap(PixelSize size, std::span<const ByteView> data)>;

/// Null unless the chunks make an animation that is more than the file's still picture.
std::shared_ptr<const Reel> apng_reel(std::span<const PngChunk> chunks, PixelSize size, PngFrameDecoder decoder);

}  // namespace offstage::image
