#pragma once

#include <array>
#include <memory>

#include "render/cache.hpp"
#include "render/counts.hpp"
#include "render/gl/programs.hpp"
#include "render/shade.hpp"

namespace offstage::render::opengl {

using Float2 = std::array<float, 2>;

/// A shade as shaders/shade.frag takes it.
struct Shading {
  /// What primitives must share to be drawn together.
  struct Uniforms {
    Binding source;
    Binding displacement;
    std::array<Float4, 5> values{};

    friend bool operator==(const Uniforms&, const Uniforms&) = default;
  };

  Features features = 0;
  Uniforms uniforms;
  Float4 color = no_tint;            ///< Multiplies a picture; the first of two stops.
  Affine to_uv;                      ///< From a pixel.
  Float4 region{};                   ///< A picture's corner and size; the second of two stops.
  Float2 spread{};                   ///< A picture's; the scale and offset of two stops.
  const Gouraud* corners = nullptr;  ///< In place of `color`.
};

Shading shading_of(const Sampled& source);

/// Turns shades into shadings, and keeps the tables of gradients' stops.
class Shadings {
 public:
  Shadings(const gl::Context& context, Counts& counts);

  /// It points into the shade. `area` is where that will be drawn.
  Shading of(const Shade& shade, const PixelRect& area);

 private:
  Shading of(const Ramp& ramp);
  std::shared_ptr<const Texture> table_of(const draw::Gradient& gradient);

  const gl::Context& context_;
  Counts& counts_;
  Cache<std::shared_ptr<const Texture>> tables_;
};

}  // namespace offstage::render::opengl
