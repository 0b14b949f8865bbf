#pragma once

#include "draw/display_list.hpp"
#include "draw/texture.hpp"

// What a display list will take, told from its items' bounds before anything is allocated or drawn.
namespace offstage::render {

/// Pixels that drawing the list paints, each counted as often as it is painted.
double pixels_painted(const draw::DisplayList& list);

/// Pixels that take as long to paint as the items take to be made and handed over, however small they are.
double overhead_in_pixels(const draw::Items& items);

/// Bad input if it paints more than the limit, if a pass reads more than a texture can hold, or if its layers do not
/// fit beside `texture_bytes` of textures.
void check_cost(const draw::DisplayList& list, draw::PixelFormat format, double texture_bytes = 0);

}  // namespace offstage::render
