#include "render/gl/gl_device.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "render/coverage/rasterizer.hpp"
#include "render/gl/blur.hpp"
#include "render/gl/draw_batch.hpp"
#include "render/gl/read_back.hpp"
#include "render/gl/user_programs.hpp"
#include "render/pixels.hpp"

namespace offstage::render::opengl {
namespace {

using draw::Blend;

/// A mask is made this many rows at a time, so that little of it is empty.
constexpr int mask_rows = 64;

/// As TO_LEVELS and TO_FLOATS in shaders/shade.frag read them.
std::array<Float4, 5> level_values(draw::Storage storage) {
  if (draw::is_float(storage.format))
    return {{{storage.is_buffer ? 0.0F : 1.0F, storage.format == draw::PixelFormat::rgba16f ? 1.0F : 0.0F}}};
  const float dither = storage.dither ? 1 : 0;
  if (storage.format == draw::PixelFormat::rgb5a1) return {{{31, 31, 31, 1}, {dither, 1, 0}}};
  if (storage.format == draw::PixelFormat::rgb565) return {{{31, 63, 31, 1}, {dither, 0, 1}}};
  return {{{15, 15, 15, 15}, {dither, 0, 0}}};
}

class GlDevice final : public Device {
 public:
  GlDevice(const gl::Context& context, Counts& counts)
      : context_(context),
        gl_(gl::api(context)),
        counts_(counts),
        batch_(context, counts),
        shadings_(context, counts),
        shaders_(context, counts) {}

  void begin_frame() override {
    batch_.discard();
    batch_.masks().clear();
    forget_small_pictures();
    shaders_.begin_frame();
  }

  void flush() override {
    batch_.flush();
    gl::check_errors(context_, "while drawing");
  }

  std::shared_ptr<Texture> create(PixelSize size, Format format) override {
    return std::make_shared<GlTexture>(context_, size, format);
  }

  std::shared_ptr<const Texture> upload(std::shared_ptr<const image::Bitmap> bitmap) override {
    return std::make_shared<GlTexture>(context_, std::move(bitmap));
  }

  void write(Texture& texture, std::span<const Float4> texels) override {
    batch_.flush();
    GlTexture::of(texture).write(PixelRect::of(texture.size()), texels.data(), texture.size().width);
  }

  void read(const Texture& texture, image::Bitmap& pixels) override {
    pixels.reshape(texture.size());
    read_into(texture, Format::rgba8, std::as_writable_bytes(pixels.pixels()));
  }

  void read(const Texture& texture, std::vector<Float4>& texels) override {
    texels.resize(static_cast<std::size_t>(texture.size().area()));
    read_into(texture, Format::rgba32f, std::as_writable_bytes(std::span(texels)));
  }

  void fill(const Surface& target, DrawCommand&& command) override {
    if (try_without_shader(target, command)) return;
    const Coverage& coverage = command.coverage;
    Shading shading = shadings_.of(command.shade, coverage.area);
    move_to_atlas(shading);
    const auto* const box = std::get_if<Coverage::BoxEdges>(&coverage.shape);
    const auto* const silhouette = std::get_if<Coverage::Silhouette>(&coverage.shape);
    const bool is_analytic =
        box != nullptr || silhouette != nullptr || std::holds_alternative<Coverage::Whole>(coverage.shape);
    if (coverage.inverted || !is_analytic) return fill_through_masks(target, shading, command);

    Footprint footprint{
        .outline = coverage.cut.value_or(Polygon(coverage.area.rect())), .box = box, .gain = coverage.gain};
    if (coverage.cut) footprint.outline.cut(coverage.area.rect());
    if (box != nullptr && box->edges[0].normal.x * box->edges[0].normal.y != 0) {
      // Cutting off corners that hold no pixel would only make more triangles, each of which costs a software driver
      // dear.
      Polygon quad(coverage.area.rect().grown({2, 2}));
      for (const HalfPlane& edge : box->edges) quad.cut(HalfPlane{edge.normal, edge.offset + 0.5});
      if (!coverage.cut && holds(coverage.area, pixels_centred(quad.bounds(), all_pixels))) {
        footprint.outline = quad;
      } else {
        for (const HalfPlane& edge : box->edges) footprint.outline.cut(HalfPlane{edge.normal, edge.offset + 0.5});
      }
    }
    if (silhouette != nullptr) {
      footprint.mask = silhouette->texture;
      footprint.mask_shift = -origin_of(coverage.area);
      footprint.is_silhouette = true;
    }
    batch_.add(target, shading, footprint, command.blend);
  }

  void blur(Surface& surface, Vec2 sigma, image::BlurEdge edge) override {
    surface = blurred(surface, sigma, edge, scratch_, batch_);
  }

  void quantize(const Surface& source, draw::Storage storage, const Surface& target) override {
    Shading shading = shading_of(sampled(source));
    shading.features |= draw::is_float(storage.format) ? feature::to_floats : feature::to_levels;
    shading.uniforms.values = level_values(storage);
    batch_.add(target, shading, {Polygon(target.area.rect())}, Blend::replace());
  }

  void compile(const draw::ShaderCode& code) override { shaders_.get(code); }

  void run_shader(const Surface& target, const ShaderCall& call) override {
    clear(target, {});  // For the pixels that it discards.
    shaders_.draw(target, call);
  }

 private:
  void read_into(const Texture& texture, Format format, std::span<std::byte> texels) {
    batch_.flush();
    read_back_.read(GlTexture::of(texture), format, texels);
    gl::check_errors(context_, "while drawing");
  }

  void clear(const Surface& target, const Float4& color) {
    batch_.flush();
    GlTexture::of(*target.texture).attach(GL_DRAW_FRAMEBUFFER);
    gl_.ClearBufferfv(GL_COLOR, 0, color.data());
  }

  /// A clear, or a large copy of texels, has no shader to compile or run.
  bool try_without_shader(const Surface& target, const DrawCommand& command) {
    const Coverage& coverage = command.coverage;
    if (command.blend != Blend::replace() || !coverage.is_whole() || coverage.cut) return false;
    const PixelRect to = target.texels(coverage.area);
    if (const auto* solid = std::get_if<Solid>(&command.shade); solid != nullptr && coverage.area == target.viewport) {
      clear(target, solid->color);
      return true;
    }
    const auto* const source = std::get_if<Sampled>(&command.shade);
    if (source == nullptr || source->tint != no_tint || !is_whole_shift(source->to_texels)) return false;
    const PixelRect from = moved(coverage.area, source->to_texels.origin + origin_of(source->region));
    if (to.size().area() < draw_call_pixels || !holds(source->region, from)) return false;
    batch_.flush();
    GlTexture::of(*source->texture).attach(GL_READ_FRAMEBUFFER);
    GlTexture::of(*target.texture).attach(GL_DRAW_FRAMEBUFFER);
    gl_.BlitFramebuffer(from.x, from.y, from.right(), from.bottom(), to.x, to.y, to.right(), to.bottom(),
                        GL_COLOR_BUFFER_BIT, GL_NEAREST);
    if (counts_.meter != nullptr) counts_.meter->add_pixels(static_cast<double>(to.size().area()));
    return true;
  }

  void forget_small_pictures() {
    batch_.pictures().clear();
    small_pictures_.clear();
  }

  void move_to_atlas(Shading& shading) {
    Binding& source = shading.uniforms.source;
    const image::Bitmap* const bitmap = source.texture ? GlTexture::of(*source.texture).small_bitmap() : nullptr;
    if (bitmap == nullptr || source.wrap != draw::Wrap::clamp) return;
    Atlas& atlas = batch_.pictures();
    auto known = small_pictures_.find(source.texture);
    if (known == small_pictures_.end()) {
      std::optional<PixelRect> place = atlas.reserve(bitmap->size());
      if (!place) {
        batch_.flush();
        forget_small_pictures();
        place = atlas.reserve(bitmap->size());
      }
      for (int y = 0; y < bitmap->height(); ++y) {
        std::copy_n(&bitmap->row(y).front().red, bitmap->row(y).size_bytes(), atlas.texel(place->x, place->y + y));
      }
      known = small_pictures_.emplace(source.texture, *place).first;
    }
    shading.region[0] += static_cast<float>(known->second.x);
    shading.region[1] += static_cast<float>(known->second.y);
    source.texture = atlas.texture();
  }

  /// Paths and glyphs are scanned as the CPU scans them, and GL shades and blends through the result.
  void fill_through_masks(const Surface& target, const Shading& shading, const DrawCommand& command) {
    const Coverage& coverage = command.coverage;
    Geometry geometry;
    if (const auto* outline = std::get_if<Coverage::Outline>(&coverage.shape)) {
      geometry.edges = rasterizer_.edges_of(*outline, coverage.area);
    } else if (const auto* glyphs = std::get_if<Coverage::Glyphs>(&coverage.shape)) {
      glyphs_.trim();
      geometry.glyphs = glyphs_.place(*glyphs->run, glyphs->stroke, glyphs->to_pixels, coverage.area);
    }
    for (int top = 0; top < coverage.area.height; top += mask_rows) {
      const auto spans =
          rasterizer_.spans_of(coverage, geometry, {top, std::min(top + mask_rows, coverage.area.height)});
      PixelRect band;
      for (const raster::Span& span : spans) band = hull(band, PixelRect{span.x, span.y, span.length, 1});
      for (int left = band.x; left < band.right(); left += Atlas::side) {
        const PixelRect tile{left, band.y, std::min(Atlas::side, band.right() - left), band.height};
        const PixelRect shown = moved(tile, origin_of(coverage.area));
        const Vec2 shift = origin_of(add_mask(spans, tile)) - origin_of(shown);
        batch_.add(target, shading,
                   {.outline = Polygon(shown.rect()),
                    .mask = batch_.masks().texture(),
                    .mask_shift = shift,
                    .gain = coverage.gain},
                   command.blend);
      }
    }
  }

  /// Returns its place in the atlas.
  PixelRect add_mask(std::span<const raster::Span> spans, const PixelRect& tile) {
    Atlas& atlas = batch_.masks();
    std::optional<PixelRect> place = atlas.reserve(tile.size());
    if (!place) {
      batch_.flush();
      atlas.clear();
      place = atlas.reserve(tile.size());
    }
    for (int y = place->y; y < place->bottom(); ++y) std::fill_n(atlas.texel(place->x, y), place->width, 0);
    for (const raster::Span& span : spans) {
      const raster::Span part = span.between(tile.x, tile.right());
      if (part.length > 0) part.copy_to(atlas.texel(place->x + part.x - tile.x, place->y + part.y - tile.y));
    }
    return *place;
  }

  const gl::Context& context_;
  const GladGLContext& gl_;
  Counts& counts_;
  DrawBatch batch_;
  Shadings shadings_;
  UserPrograms shaders_;
  ReadBack read_back_{context_};
  SurfacePool scratch_{*this};
  Rasterizer rasterizer_;
  raster::GlyphCache glyphs_;
  std::map<std::shared_ptr<const Texture>, PixelRect> small_pictures_;  ///< In the atlas.
};

}  // namespace

std::unique_ptr<Device> make_device(const gl::Context& context, Counts& counts) {
  return std::make_unique<GlDevice>(context, counts);
}

}  // namespace offstage::render::opengl
