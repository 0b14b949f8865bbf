#include "render/gl/draw_batch.hpp"

#include <algorithm>
#include <cstddef>

#include "render/blending.hpp"
#include "render/gl/draw_call.hpp"
#include "render/pixels.hpp"
#include "render/slope.hpp"

namespace offstage::render::opengl {
namespace {

using draw::Blend;
using draw::BlendMode;

constexpr std::size_t max_vertices = 16'384;
/// Features that leave a primitive without them as it is, so that it can share their program.
constexpr Features harmless = feature::spread | feature::edges | feature::mask;

/// In the order of draw::Factor.
constexpr std::array<GLenum, 11> factor_names{GL_ZERO,
                                              GL_ONE,
                                              GL_SRC_COLOR,
                                              GL_ONE_MINUS_SRC_COLOR,
                                              GL_SRC_ALPHA,
                                              GL_ONE_MINUS_SRC_ALPHA,
                                              GL_DST_ALPHA,
                                              GL_ONE_MINUS_DST_ALPHA,
                                              GL_DST_COLOR,
                                              GL_ONE_MINUS_DST_COLOR,
                                              GL_SRC_ALPHA_SATURATE};

/// GL's own blending does what it can. A second output fades any other blend that does not read the destination, and
/// the rest are worked out from a copy of it.
Features features_for(const Blend& blend, const Footprint& footprint) {
  if (blend.mode == BlendMode::max) return 0;
  if (blend.mode != BlendMode::factors)
    return feature::backdrop | static_cast<Features>(blend.mode) << feature::mode_shift;
  if (footprint.is_whole() || fades_with_source(blend)) return 0;
  return weights_of(blend.src).reads_destination() || weights_of(blend.dst).reads_destination() ? feature::backdrop
                                                                                                : feature::dual_source;
}

Float2 float2_of(Vec2 v) { return {narrowed(v.x), narrowed(v.y)}; }

Float4 edge_ramps(const Coverage::BoxEdges* box, Vec2 point) {
  constexpr double far = 1e7;  // Nowhere near any surface.
  Float4 ramps{2, 2, 2, 2};
  for (std::size_t i = 0; box != nullptr && i < ramps.size(); ++i) {
    ramps[i] = static_cast<float>(std::clamp(box->edges[i].distance(point) + 0.5, -far, far));
  }
  return ramps;
}

Float4 color_at(const Shading& shading, Vec2 point) {
  if (shading.corners == nullptr) return shading.color;
  const Vec2 weights = shading.corners->to_weights.point(point);
  const auto& [a, b, c] = shading.corners->colors;
  Float4 color;
  for (std::size_t i = 0; i < color.size(); ++i) {
    color[i] = static_cast<float>(a[i] + (b[i] - a[i]) * weights.x + (c[i] - a[i]) * weights.y);
  }
  return color;
}

template <class Element>
void stream(const GladGLContext& gl, GLenum buffer, const std::vector<Element>& elements) {
  gl.BufferData(buffer, static_cast<GLsizeiptr>(elements.size() * sizeof(Element)), elements.data(), GL_STREAM_DRAW);
}

}  // namespace

DrawBatch::DrawBatch(const gl::Context& context, Counts& counts)
    : context_(context),
      gl_(gl::api(context)),
      counts_(counts),
      programs_(context, counts),
      writer_(context),
      reader_(context),
      layout_(context),
      vertex_buffer_(context),
      index_buffer_(context),
      masks_(context, GlTexture::Channels::red, counts),
      pictures_(context, GlTexture::Channels::all, counts) {
  gl_.Disable(GL_DITHER);
  gl_.BindFramebuffer(GL_DRAW_FRAMEBUFFER, writer_.id());
  gl_.BindFramebuffer(GL_READ_FRAMEBUFFER, reader_.id());
  gl_.BindVertexArray(layout_.id());
  gl_.BindBuffer(GL_ARRAY_BUFFER, vertex_buffer_.id());
  gl_.BindBuffer(GL_ELEMENT_ARRAY_BUFFER, index_buffer_.id());
  // A vertex is read four floats at a time.
  for (std::size_t offset = 0; offset < sizeof(Vertex); offset += sizeof(Float4)) {
    const auto location = static_cast<GLuint>(offset / sizeof(Float4));
    gl_.EnableVertexAttribArray(location);
    gl_.VertexAttribPointer(location, 4, GL_FLOAT, GL_FALSE, sizeof(Vertex), reinterpret_cast<void*>(offset));
  }
}

void DrawBatch::add(const Surface& target, const Shading& shading, const Footprint& footprint, const Blend& blend) {
  if (footprint.outline.empty()) return;
  const Rect bounds = footprint.outline.bounds();
  const double pixels = bounds.width() * bounds.height();
  Common common{target.texture, target.viewport, shading.uniforms, blend, footprint.gain};
  Features features = shading.features | features_for(blend, footprint);
  if (footprint.box != nullptr) features |= feature::edges;
  if (footprint.mask) features |= footprint.is_silhouette ? feature::silhouette : feature::mask;
  if (!can_join(common, features, footprint, bounds)) {
    flush();
    common_ = std::move(common);
  }
  features_ |= features;
  if (footprint.mask) mask_ = footprint.mask;
  bounds_ = hull(bounds_, bounds);
  pixels_ += pixels;
  if (counts_.meter != nullptr) counts_.meter->enqueue(pixels);
  append(shading, footprint);
}

bool DrawBatch::can_join(const Common& common, Features features, const Footprint& footprint,
                         const Rect& bounds) const {
  if (vertices_.empty() || vertices_.size() >= max_vertices || common != common_) return false;
  if (((features ^ features_) & ~harmless) != 0 || (footprint.mask && mask_ && footprint.mask != mask_)) return false;
  // The copy of the destination would lack what the batch has drawn.
  if ((features & feature::backdrop) != 0 && !intersection(bounds, bounds_).empty()) return false;
  // Neither side takes on a heavier program for more pixels than a draw call is worth.
  const bool burdens_batch = (features & ~features_) != 0 && pixels_ > draw_call_pixels;
  const bool burdens_newcomer = (features_ & ~features) != 0 && bounds.width() * bounds.height() > draw_call_pixels;
  return !burdens_batch && !burdens_newcomer;
}

void DrawBatch::append(const Shading& shading, const Footprint& footprint) {
  const std::size_t first = vertices_.size();
  const Affine to_device = between(common_.viewport.rect(), {-1, -1, 1, 1});
  for (const Vec2 point : footprint.outline.points()) {
    vertices_.push_back({
        .position = float2_of(to_device.point(point)),
        .mask = footprint.mask ? float2_of(point + footprint.mask_shift) : Float2{-1, -1},
        .color = color_at(shading, point),
        .uv = float2_of(shading.to_uv.point(point)),
        .spread = shading.spread,
        .region = shading.region,
        .edges = edge_ramps(footprint.box, point),
    });
  }
  for (std::size_t next = first + 2; next < vertices_.size(); ++next) {
    for (const std::size_t index : {first, next - 1, next}) indices_.push_back(static_cast<std::uint16_t>(index));
  }
}

void DrawBatch::copy_backdrop() {
  const GlTexture& target = GlTexture::of(*common_.target);
  const PixelSize held = backdrop_ && backdrop_->format() == target.format() ? backdrop_->size() : PixelSize{};
  if (held.width < target.size().width || held.height < target.size().height) {
    backdrop_ = std::make_shared<GlTexture>(context_, target.size(), target.format());
  }
  const PixelRect area = moved(pixels_touched(bounds_, common_.viewport), -origin_of(common_.viewport));
  target.attach(GL_READ_FRAMEBUFFER);
  Binding{backdrop_}.bind(gl_, backdrop_unit);
  gl_.CopyTexSubImage2D(GL_TEXTURE_2D, 0, area.x, area.y, area.x, area.y, area.width, area.height);
}

void DrawBatch::bind() {
  masks_.upload();
  pictures_.upload();
  GlTexture::of(*common_.target).attach(GL_DRAW_FRAMEBUFFER);
  gl_.Viewport(0, 0, common_.viewport.width, common_.viewport.height);
  const auto& [source, displacement, values] = common_.uniforms;
  source.bind(gl_, source_unit);
  displacement.bind(gl_, displacement_unit);
  Binding{mask_}.bind(gl_, mask_unit);
  if ((features_ & feature::backdrop) != 0) copy_backdrop();

  const Programs::Uniforms uniforms = programs_.use(features_);
  gl_.Uniform4fv(uniforms.values, static_cast<GLsizei>(values.size()), values.front().data());
  const Float2 scale = float2_of(source.texture ? Vec2{1, 1} / source.texture->size().vec() : Vec2{});
  gl_.Uniform2fv(uniforms.source_scale, 1, scale.data());
  const FactorWeights src = weights_of(common_.blend.src);
  const FactorWeights dst = weights_of(common_.blend.dst);
  const std::array<Float4, 4> blend{
      {{src.source, src.source_alpha, src.destination, src.destination_alpha},
       {dst.source, dst.source_alpha, dst.destination, dst.destination_alpha},
       {src.constant, dst.constant, src.saturates ? 1.0F : 0.0F, dst.saturates ? 1.0F : 0.0F},
       {common_.gain}}};
  gl_.Uniform4fv(uniforms.blend, static_cast<GLsizei>(blend.size()), blend.front().data());
  stream(gl_, GL_ARRAY_BUFFER, vertices_);
  stream(gl_, GL_ELEMENT_ARRAY_BUFFER, indices_);
}

void DrawBatch::set_blend() const {
  const Blend& blend = common_.blend;
  const bool is_dual = (features_ & feature::dual_source) != 0;
  if ((features_ & feature::backdrop) != 0 || (blend == Blend::replace() && !is_dual)) return gl_.Disable(GL_BLEND);
  gl_.Enable(GL_BLEND);
  gl_.BlendEquation(blend.mode == BlendMode::max ? GL_MAX : GL_FUNC_ADD);
  if (is_dual) return gl_.BlendFunc(GL_ONE, GL_SRC1_COLOR);
  gl_.BlendFunc(factor_names.at(static_cast<std::size_t>(blend.src)),
                factor_names.at(static_cast<std::size_t>(blend.dst)));
}

void DrawBatch::draw() {
  draw_call(gl_, counts_, static_cast<GLsizei>(indices_.size()),
            [&](GLsizei count) { gl_.DrawElements(GL_TRIANGLES, count, GL_UNSIGNED_SHORT, nullptr); });
}

/// GL does not clamp what it blends into floats.
void DrawBatch::saturate() {
  programs_.use(feature::white | (features_ & (feature::edges | feature::mask | feature::silhouette)));
  gl_.Enable(GL_BLEND);
  gl_.BlendFunc(GL_ONE, GL_ONE);
  gl_.BlendEquation(GL_MIN);
  draw();
}

void DrawBatch::flush() {
  if (vertices_.empty()) return;
  const draw::Meter::Span shared(counts_.meter, draw::Meter::Queued{});
  bind();
  set_blend();
  draw();
  if (common_.target->format() == Format::rgba32f && can_overflow(common_.blend)) saturate();
  discard();
}

void DrawBatch::discard() {
  common_ = {};
  features_ = 0;
  mask_ = nullptr;
  bounds_ = {};
  pixels_ = 0;
  vertices_.clear();
  indices_.clear();
}

}  // namespace offstage::render::opengl
