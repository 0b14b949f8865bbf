#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "draw/texture.hpp"
#include "geometry/affine.hpp"
#include "image/picture.hpp"

namespace offstage::draw {

enum class Filter : std::uint8_t { linear, nearest };
enum class Wrap : std::uint8_t { repeat, mirror, clamp, transparent };

/// Moves a lookup. Both before and after, (u, v) runs from 0 to 1, rightwards and downwards.
struct UvMap {
  Affine transform;
  Wrap wrap = Wrap::repeat;
};

/// The pixels that a sprite or mesh shows. uv spans `region`, and nothing outside it is ever sampled, however far it
/// is reduced. Without `uv`, lookups are clamped.
struct Source {
  std::shared_ptr<const image::Picture> picture;
  PixelRect region;  ///< Inside the picture, and not empty.
  Filter filter = Filter::linear;
  std::optional<UvMap> uv;
  std::optional<TextureId> texture;  ///< Shown in place of `picture`, which is then null.
};

}  // namespace offstage::draw
