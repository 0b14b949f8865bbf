#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "render/coverage/coverage.hpp"
#include "render/gl/atlas.hpp"
#include "render/gl/shading.hpp"

namespace offstage::render::opengl {

/// A draw call costs about as much as shading this many pixels.
inline constexpr std::int64_t draw_call_pixels = 16'384;

/// Coverage as shaders/fill.frag takes it.
struct Footprint {
  Polygon outline;  ///< The pixels whose centres lie in it are shaded.
  const Coverage::BoxEdges* box = nullptr;
  std::shared_ptr<const Texture> mask;
  Vec2 mask_shift;  ///< From a pixel to its texel.
  bool is_silhouette = false;
  float gain = 1;

  bool is_whole() const { return box == nullptr && !mask && gain == 1; }
};

/// Neighbouring primitives, gathered into one draw call.
class DrawBatch {
 public:
  DrawBatch(const gl::Context& context, Counts& counts);

  /// Draws what is waiting first, if the primitive cannot join it.
  void add(const Surface& target, const Shading& shading, const Footprint& footprint, const draw::Blend& blend);
  void flush();
  void discard();

  // What is put in these goes to GL before the next draw.
  Atlas& masks() { return masks_; }
  Atlas& pictures() { return pictures_; }

 private:
  struct Vertex {
    Float2 position;
    Float2 mask;
    Float4 color;
    Float2 uv;
    Float2 spread;
    Float4 region;
    Float4 edges;
  };

  /// What every primitive of a draw call has in common.
  struct Common {
    std::shared_ptr<const Texture> target;
    PixelRect viewport;
    Shading::Uniforms uniforms;
    draw::Blend blend;
    float gain = 1;

    friend bool operator==(const Common&, const Common&) = default;
  };

  bool can_join(const Common& common, Features features, const Footprint& footprint, const Rect& bounds) const;
  void append(const Shading& shading, const Footprint& footprint);
  void copy_backdrop();
  void bind();
  void set_blend() const;
  void draw();
  void saturate();

  const gl::Context& context_;
  const GladGLContext& gl_;
  Counts& counts_;
  Programs programs_;
  gl::Framebuffer writer_;
  gl::Framebuffer reader_;
  gl::VertexArray layout_;
  gl::Buffer vertex_buffer_;
  gl::Buffer index_buffer_;
  Atlas masks_;
  Atlas pictures_;
  std::shared_ptr<GlTexture> backdrop_;

  Common common_;
  Features features_ = 0;
  std::shared_ptr<const Texture> mask_;
  Rect bounds_;
  double pixels_ = 0;
  std::vector<Vertex> vertices_;
  std::vector<std::uint16_t> indices_;
};

}  // namespace offstage::render::opengl
