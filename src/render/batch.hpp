#pragma once

#include <cstdint>
#include <vector>

#include "draw/paint.hpp"
#include "render/patch.hpp"
#include "render/programs.hpp"

namespace offstage::render {

/// A draw call costs about as much as shading this many pixels.
inline constexpr std::int64_t draw_call_pixels = 16'384;

void bind_sampler(const GladGLContext& gl, Unit unit, const Sampler& sampler);

/// Neighbouring patches, gathered into one draw call.
class Batch {
 public:
  Batch(const gl::Context& context, Counts& counts);

  /// Draws what is waiting first, if the patch cannot join it. The blend must be one that the cover can fade.
  void add(const Surface& target, const Fill& fill, const Cover& cover, const draw::Blend& blend);
  /// Whether every other surface is up to date.
  bool draws_only_into(const Surface& target) const {
    return vertices_.empty() || target.texture.get() == common_.target;
  }
  /// Whether a patch can be drawn ahead of those that are waiting, and give the same pixels.
  bool lets_pass(const Surface& target, const Cover& cover) const;
  void flush();
  void discard();

 private:
  struct Vertex {
    Float2 position;
    Float2 mask;
    Float4 color;
    Float2 uv;
    Float2 spread;
    Float4 region;
    Float4 edges;
    Float4 normals;
    Float2 radii;
  };

  /// What every patch of a draw call has in common.
  struct Common {
    Texture* target = nullptr;
    PixelRect viewport;
    Shading shading;
    draw::Blend blend;
    bool two_draws = false;  ///< Multiply, where the target may be transparent.
    bool saturates = false;
    std::array<float, 3> weighting{};

    friend bool operator==(const Common&, const Common&) = default;
  };

  bool can_join(const Common& common, Features features, const Cover& cover, const Rect& bounds) const;
  void append(const Fill& fill, const Cover& cover);
  void bind();
  void draw();
  void saturate();

  const GladGLContext& gl_;
  Counts& counts_;
  Programs programs_;
  gl::Framebuffer writer_;
  gl::VertexArray layout_;
  gl::Buffer vertex_buffer_;
  gl::Buffer index_buffer_;
  Texture no_mask_;  ///< Never read. A software driver compiles a program anew for a unit with no texture.

  Common common_;
  Features features_ = 0;
  const Texture* mask_ = nullptr;
  Rect bounds_;
  std::vector<Rect> patch_bounds_;
  double pixels_ = 0;
  std::vector<Vertex> vertices_;
  std::vector<std::uint16_t> indices_;
};

}  // namespace offstage::render
