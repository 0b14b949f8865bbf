#pragma once

#include "draw/texture.hpp"
#include "render/painter.hpp"

namespace offstage::render {

/// `drawn`, rounded as `storage` asks, as the whole of a texture. Formats of fewer bits are held as bytes.
Surface stored(Painter& painter, const Surface& drawn, draw::Storage storage);

}  // namespace offstage::render
