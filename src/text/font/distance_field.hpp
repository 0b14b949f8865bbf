#pragma once

#include <cstdint>
#include <span>

#include "geometry/path.hpp"
#include "image/bitmap.hpp"

// Letters that are stored as distances: a level above the middle is inside.
namespace offstage::text {

enum class FieldKind : std::uint8_t {
  single,  ///< In alpha or, where that is opaque, as in `multi`.
  multi,   ///< The median of red, green and blue, which keeps corners sharp.
};

/// The edge of the letter in `region`, in pixels from that region's corner. The colours of `sheet` are as its file has
/// them, not multiplied by alpha.
Path trace_field(const image::Bitmap& sheet, const PixelRect& region, FieldKind kind);

/// Whether the levels of these letters, read as `single`, rise at one gentle slope up to and through their edges, as a
/// distance does and a glow or a shadow does not.
bool holds_distances(const image::Bitmap& sheet, std::span<const PixelRect> letters);

}  // namespace offstage::text
