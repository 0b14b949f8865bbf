#pragma once

#include <cstdint>

#include "draw/display_list.hpp"
#include "draw/texture.hpp"
#include "render/surface.hpp"

namespace offstage::render {

constexpr Format working_format(draw::PixelFormat stored) {
  return stored == draw::PixelFormat::rgba16f ? Format::rgba32f : Format::rgba8;
}

/// Composites the list on a device that draws nothing, and returns the pixels that drawing it would paint. It is bad
/// input if that is past the limit, or if its layers do not fit beside `texture_bytes` of textures.
double dry_run(const draw::DisplayList& list, draw::PixelFormat format, std::int64_t texture_bytes = 0);

}  // namespace offstage::render
