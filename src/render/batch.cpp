#include "render/batch.hpp"

#include <algorithm>
#include <cstddef>

#include "render/blending.hpp"
#include "render/draw_call.hpp"
#include "render/pixels.hpp"

namespace offstage::render {
namespace {

using draw::Blend;
using draw::Factor;

constexpr std::size_t max_vertices = 16'384;
/// Past this many, looking for a patch in another's way costs more than a draw call.
constexpr std::size_t max_compared = 256;
/// Features that leave a patch without them as it is, so that it can share their program.
constexpr Features harmless = feature::spread | feature::edge_ramp | feature::round_box | feature::mask;
constexpr Features edged = feature::edge_ramp | feature::round_box;

Float4 edge_distances(const Cover& cover, Vec2 point) {
  const bool has_edges = (cover.features & edged) != 0;
  Float4 distances;
  for (std::size_t i = 0; i < distances.size(); ++i) {
    distances[i] = static_cast<float>(has_edges ? std::clamp(cover.edges[i].distance(point), -far_edge, far_edge) : 2);
  }
  return distances;
}

Float4 edge_normals(const Cover& cover) {
  if ((cover.features & edged) == 0) return {1, 0, 0, 1};
  const Float2 across = narrowed(cover.edges[0].normal);
  const Float2 down = narrowed(cover.edges[1].normal);
  return {across[0], across[1], down[0], down[1]};
}

Float4 color_at(const Fill& fill, Vec2 point) {
  if (fill.corners == nullptr) return fill.color;
  const Vec2 weights = fill.corners->to_weights.point(point);
  const auto& [a, b, c] = fill.corners->colors;
  Float4 color;
  for (std::size_t i = 0; i < color.size(); ++i) {
    color[i] = static_cast<float>(a[i] + (b[i] - a[i]) * weights.x + (c[i] - a[i]) * weights.y);
  }
  return color;
}

GLint wrap_name(draw::Wrap wrap) {
  switch (wrap) {
    case draw::Wrap::repeat: return GL_REPEAT;
    case draw::Wrap::mirror: return GL_MIRRORED_REPEAT;
    case draw::Wrap::transparent: return GL_CLAMP_TO_BORDER;
    case draw::Wrap::clamp: break;
  }
  return GL_CLAMP_TO_EDGE;
}

template <class Element>
void stream(const GladGLContext& gl, GLenum buffer, const std::vector<Element>& elements) {
  gl.BufferData(buffer, static_cast<GLsizeiptr>(elements.size() * sizeof(Element)), elements.data(), GL_STREAM_DRAW);
}

}  // namespace

void bind_sampler(const GladGLContext& gl, Unit unit, const Sampler& sampler) {
  gl.ActiveTexture(GL_TEXTURE0 + static_cast<GLenum>(unit));
  gl.BindTexture(GL_TEXTURE_2D, sampler.texture != nullptr ? sampler.texture->id() : 0);
  if (sampler.texture == nullptr) return;
  const GLint filter = sampler.filter == draw::Filter::linear ? GL_LINEAR : GL_NEAREST;
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap_name(sampler.wrap));
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap_name(sampler.wrap));
}

Batch::Batch(const gl::Context& context, Counts& counts)
    : gl_(gl::api(context)),
      counts_(counts),
      programs_(context, counts),
      writer_(context),
      layout_(context),
      vertex_buffer_(context),
      index_buffer_(context),
      no_mask_(context, {1, 1}, Format::r8) {
  gl_.BindFramebuffer(GL_DRAW_FRAMEBUFFER, writer_.id());
  gl_.BindVertexArray(layout_.id());
  gl_.BindBuffer(GL_ARRAY_BUFFER, vertex_buffer_.id());
  gl_.BindBuffer(GL_ELEMENT_ARRAY_BUFFER, index_buffer_.id());
  // A vertex is read four floats at a time.
  for (std::size_t offset = 0; offset < sizeof(Vertex); offset += sizeof(Float4)) {
    const auto location = static_cast<GLuint>(offset / sizeof(Float4));
    const auto floats = static_cast<GLint>(std::min(sizeof(Float4), sizeof(Vertex) - offset) / sizeof(float));
    gl_.EnableVertexAttribArray(location);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes an offset as a pointer.
    gl_.VertexAttribPointer(location, floats, GL_FLOAT, GL_FALSE, sizeof(Vertex), reinterpret_cast<void*>(offset));
  }
}

void Batch::add(const Surface& target, const Fill& fill, const Cover& cover, const Blend& blend) {
  const Rect bounds = cover.outline.bounds();
  const double pixels = bounds.width() * bounds.height();
  Common common{target.texture.get(), target.viewport, fill.shading, blend};
  common.saturates = target.saturates && can_overflow(blend);
  Features features = fill.features | cover.features;
  if (blend.multiplies) {
    common.two_draws = !target.opaque;
  } else if (!cover.whole() && !fades_with_source(blend)) {
    features |= feature::mix;
    common.weighting = {cover.bias, cover.gain, cover.in_fill ? 1.0F : 0.0F};
  } else if (blend == Blend::normal() && fill.opaque && cover.whole() && cover.rectangular &&
             pixels > 4 * draw_call_pixels) {
    common.blend = Blend::replace();
  }
  if (!can_join(common, features, cover, bounds)) {
    flush();
    common_ = common;
  }
  features_ |= features;
  if (cover.mask != nullptr) mask_ = cover.mask;
  bounds_ = hull(bounds_, bounds);
  patch_bounds_.push_back(bounds);
  pixels_ += pixels;
  if (counts_.meter != nullptr) counts_.meter->enqueue(draw::Meter::Queue::batch, pixels);
  append(fill, cover);
}

bool Batch::lets_pass(const Surface& target, const Cover& cover) const {
  const auto in_the_way = [own = cover.outline.bounds()](const Rect& other) {
    return !intersection(own, other).empty();
  };
  if (!draws_only_into(target)) return false;
  return !in_the_way(bounds_) ||
         (patch_bounds_.size() <= max_compared && std::ranges::none_of(patch_bounds_, in_the_way));
}

bool Batch::can_join(const Common& common, Features features, const Cover& cover, const Rect& bounds) const {
  if (vertices_.empty() || vertices_.size() >= max_vertices || common != common_) return false;
  if (cover.mask != nullptr && mask_ != nullptr && cover.mask != mask_) return false;
  // The second draw of one patch must come before the first draw of any that lies over it.
  if (common.two_draws && !intersection(bounds, bounds_).empty()) return false;
  if (((features ^ features_) & ~harmless) != 0) return false;
  // A round box's coverage would replace the ramp's, which differs a little.
  if (((features | features_) & edged) == edged) return false;
  // Neither side takes on a heavier program for more pixels than a draw call is worth.
  const bool burdens_batch = (features & ~features_) != 0 && pixels_ > draw_call_pixels;
  const bool burdens_patch = (features_ & ~features) != 0 && bounds.width() * bounds.height() > draw_call_pixels;
  return !burdens_batch && !burdens_patch;
}

void Batch::append(const Fill& fill, const Cover& cover) {
  const std::size_t first = vertices_.size();
  const Affine to_device = between(common_.viewport.rect(), {-1, -1, 1, 1});
  const Float4 normals = edge_normals(cover);
  for (const Vec2 point : cover.outline.points()) {
    vertices_.push_back({
        .position = narrowed(to_device.point(point)),
        .mask = cover.mask != nullptr ? narrowed(point + cover.mask_shift) : Float2{-1, -1},
        .color = color_at(fill, point),
        .uv = narrowed(fill.to_uv.point(point)),
        .spread = fill.spread,
        .region = fill.region,
        .edges = edge_distances(cover, point),
        .normals = normals,
        .radii = narrowed(cover.radii),
    });
  }
  for (std::size_t next = first + 2; next < vertices_.size(); ++next) {
    for (const std::size_t index : {first, next - 1, next}) indices_.push_back(static_cast<std::uint16_t>(index));
  }
}

void Batch::bind() {
  for (const Rect& bounds : patch_bounds_) {
    common_.target->prepare_for_drawing(moved(pixels_touched(bounds, common_.viewport), -origin_of(common_.viewport)));
  }
  common_.target->attach_for_drawing({});
  gl_.Viewport(0, 0, common_.viewport.width, common_.viewport.height);
  bind_sampler(gl_, Unit::source, common_.shading.source);
  bind_sampler(gl_, Unit::displacement, common_.shading.displacement);
  bind_sampler(gl_, Unit::mask, {mask_ != nullptr ? mask_ : &no_mask_, draw::Filter::nearest});
  const Programs::Uniforms uniforms = programs_.use(features_);
  gl_.Uniform4fv(uniforms.values, static_cast<GLsizei>(common_.shading.values.size()),
                 common_.shading.values.front().data());
  const std::array mix{source_weights(common_.blend.src), source_weights(common_.blend.dst), common_.weighting};
  gl_.Uniform3fv(uniforms.mix, static_cast<GLsizei>(mix.size()), mix.front().data());
  stream(gl_, GL_ARRAY_BUFFER, vertices_);
  stream(gl_, GL_ELEMENT_ARRAY_BUFFER, indices_);
}

void Batch::draw() {
  draw_call(gl_, counts_, static_cast<GLsizei>(indices_.size()),
            [&](GLsizei count) { gl_.DrawElements(GL_TRIANGLES, count, GL_UNSIGNED_SHORT, nullptr); });
}

/// GL does not clamp what it blends into floats.
void Batch::saturate() {
  programs_.use(feature::white);
  set_factors(gl_, Blend::add(), false);
  gl_.BlendEquation(GL_MIN);
  draw();
  gl_.BlendEquation(GL_FUNC_ADD);
}

void Batch::flush() {
  if (vertices_.empty()) return;
  const draw::Meter::Span shared(counts_.meter, draw::Meter::Queue::batch);
  bind();
  if (common_.blend.multiplies) {
    // The product where there is a destination, keeping its alpha; then the source itself where there is none.
    gl_.Enable(GL_BLEND);
    gl_.BlendFuncSeparate(GL_DST_COLOR, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    if (common_.two_draws) {
      draw();
      set_factors(gl_, {Factor::one_minus_dst_alpha, Factor::one}, false);
    }
  } else {
    set_factors(gl_, common_.blend, (features_ & feature::mix) != 0);
  }
  draw();
  if (common_.saturates) saturate();
  discard();
}

void Batch::discard() {
  vertices_.clear();
  indices_.clear();
  features_ = 0;
  mask_ = nullptr;
  bounds_ = {};
  patch_bounds_.clear();
  pixels_ = 0;
}

}  // namespace offstage::render
