#pragma once

#include <cstdint>
#include <vector>

#include "draw/display_list.hpp"
#include "draw/texture.hpp"
#include "render/pictures.hpp"

namespace offstage::render {

constexpr Format working_format(draw::PixelFormat stored) {
  return draw::is_float(stored) ? Format::rgba32f : Format::rgba8;
}

/// Composites the list on a device that draws nothing, and returns the pixels that drawing it would paint. It is bad
/// input if that is past the limit, or if its layers do not fit beside `texture_bytes` of textures.
double dry_run(const draw::DisplayList& list, draw::PixelFormat format, std::int64_t texture_bytes = 0);

/// The levels of large pictures that drawing the list will ask for. It fails as a dry run does.
std::vector<Pictures::Want> forecast(const draw::DisplayList& list, draw::PixelFormat format);

}  // namespace offstage::render
