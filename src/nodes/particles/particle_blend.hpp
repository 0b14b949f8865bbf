#pragma once

#include <optional>

#include "draw/paint.hpp"
#include "image/bitmap.hpp"
#include "image/picture.hpp"

namespace offstage::nodes {

/// The factor that OpenGL gives this number, if there is one.
std::optional<draw::Factor> factor_numbered(double number);

/// How to draw particles so that their colours come out as the engine's do under a pair of factors.
struct ParticleBlend {
  draw::Blend blend;
  /// The engine multiplies its premultiplied picture by alpha again. Doing that beforehand gives the same colour, and
  /// leaves the alpha as true coverage: under the engine's own factors, an opaque background would turn translucent.
  bool weighs_picture = false;
  bool straight_colors = false;

  static ParticleBlend of(draw::Factor src, draw::Factor dst);

  /// The colour to give a mesh, which premultiplies it.
  Color vertex_color(const Color& color) const;
};

/// With its colour multiplied by its alpha once more.
image::Bitmap weighed(const image::Pixels& picture);

}  // namespace offstage::nodes
