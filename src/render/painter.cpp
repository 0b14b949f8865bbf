#include "render/painter.hpp"

#include <algorithm>
#include <utility>

#include "render/blending.hpp"
#include "render/pixels.hpp"
#include "render/sampling.hpp"

namespace offstage::render {
namespace {

using draw::Blend;

Simd simd_of(Method method) { return method == Method::portable ? Simd::baseline : best_simd(); }

/// `from` is as large as `area`.
void copy_pixels(const image::Bitmap& source, const PixelRect& from, image::Bitmap& target, const PixelRect& area) {
  for (int row = 0; row < area.height; ++row) {
    std::copy_n(&source.row(from.y + row)[from.x], area.width, &target.row(area.y + row)[area.x]);
  }
}

}  // namespace

Painter::Painter(const gl::Context& context, Counts& counts, Method method)
    : gl_(gl::api(context)),
      counts_(counts),
      uses_processor_(method == Method::automatic ? context.driver().software : method != Method::gl),
      pool_(context, counts, uses_processor_),
      reader_(context),
      masks_(
          context, [this] { flush(); }, counts),
      batch_(context, counts),
      stamper_(counts, simd_of(method)),
      soft_(simd_of(method)) {
  gl_.BindFramebuffer(GL_READ_FRAMEBUFFER, reader_.id());
  gl_.Disable(GL_DITHER);
}

void Painter::begin_frame(const Working& working) {
  batch_.discard();
  stamper_.discard();
  masks_.begin_frame();
  pool_.begin_frame(working);
}

void Painter::flush() {
  batch_.flush();
  stamper_.flush();
}

Surface Painter::uncleared(const PixelRect& area) {
  if (area.empty()) return {};
  flush();
  return pool_.take(area, pool_.working_format());
}

Surface Painter::exact(const PixelRect& area, Format format) {
  flush();
  return pool_.take(area, format, 1);
}

Surface Painter::accumulator(const PixelRect& area) {
  flush();
  Surface surface = pool_.take(area, Format::rgba32f);
  surface.saturates = false;
  clear(surface, {});
  return surface;
}

Surface Painter::cleared(const PixelRect& area, const Color& color) {
  Surface surface = uncleared(area);
  if (!area.empty()) clear(surface, color);
  return surface;
}

void Painter::clear(Surface& surface, const Color& color) const {
  if (surface.texture->is_mirrored()) {
    surface.texture->mirror(surface.viewport.size(), packed(premultiplied(color)));
  } else {
    surface.texture->attach_for_drawing(surface.texels(surface.viewport));
    gl_.ClearBufferfv(GL_COLOR, 0, premultiplied(color).data());
  }
  surface.opaque = color.alpha >= 1;
  surface.blank = color.alpha <= 0;
}

Surface Painter::filled(const Fill& fill, const PixelRect& area) {
  Surface surface = uncleared(area);
  paint(surface, fill, Cover::of(area), Blend::replace());
  return surface;
}

Surface Painter::copy(const Surface& source, const PixelRect& area) {
  const PixelRect shared = overlap(source.area, area);
  Surface result = shared == area ? uncleared(area) : cleared(area);
  if (!shared.empty()) transfer(*source.texture, -origin_of(source.viewport), result, shared);
  result.opaque = source.opaque && shared == area;
  return result;
}

Surface Painter::fitted(Surface source, const PixelRect& area) {
  if (!holds(source.area, area)) return copy(source, area);
  source.area = area;
  return source;
}

Surface Painter::tile(const Surface& source) {
  if (source.area.size() == source.texture->size()) return source;
  Surface result = exact(source.area, source.texture->format());
  transfer(*source.texture, -origin_of(source.viewport), result, source.area);
  result.opaque = source.opaque;
  return result;
}

void Painter::transfer(const Texture& source, Vec2 shift, Surface& target, const PixelRect& area) {
  flush();
  const PixelRect from = moved(area, shift);
  const PixelRect to = target.texels(area);
  if (source.has_pixels() && target.texture->is_mirrored()) {
    const image::Bitmap& pixels = source.pixels(from);
    copy_pixels(pixels, from, target.texture->pixels_to_replace(to), to);
  } else {
    source.attach_for_reading();
    target.texture->attach_for_drawing(to);
    gl_.BlitFramebuffer(from.x, from.y, from.right(), from.bottom(), to.x, to.y, to.right(), to.bottom(),
                        GL_COLOR_BUFFER_BIT, GL_NEAREST);
  }
  target.blank = false;
}

/// A large patch that only moves texels is a copy of memory, with no shader to compile or run.
bool Painter::try_transfer(Surface& target, const Fill& fill, const Cover& cover, const Blend& blend) {
  if (!fill.verbatim || !cover.rectangular || !cover.whole()) return false;
  if (blend != Blend::replace() && !(blend == Blend::normal() && (fill.opaque || target.blank))) return false;
  const PixelRect area = pixels_centred(cover.outline.bounds(), target.area);
  const PixelRect texels = moved(area, fill.verbatim->shift);
  if (area.size().area() < draw_call_pixels || !holds(fill.verbatim->texels, texels)) return false;
  transfer(*fill.shading.source.texture, fill.verbatim->shift, target, area);
  if (counts_.meter != nullptr) counts_.meter->add_pixels(static_cast<double>(area.size().area()));
  target.opaque = fill.opaque && (target.opaque || area == target.area);
  return true;
}

void Painter::add(const Surface& target, const Fill& fill, const Cover& cover, const Blend& blend) {
  if (Stamper::can_draw(target, fill, cover, blend)) {
    if (!stamper_.has_room_for(target) || !batch_.draws_only_into(target)) flush();
    stamper_.add(target, fill, cover, blend);
    return;
  }
  if (!stamper_.lets_pass(target, cover)) flush();
  if (!SoftPainter::can_draw(target, fill, cover, blend)) {
    batch_.add(target, fill, cover.levels ? masks_.uploaded(cover, *cover.levels) : cover, blend);
    return;
  }
  if (!batch_.lets_pass(target, cover)) batch_.flush();
  soft_.draw(target, fill, cover, blend);
  ++counts_.draw_calls;
  const Rect bounds = cover.outline.bounds();
  if (counts_.meter != nullptr) counts_.meter->add_pixels(bounds.width() * bounds.height());
}

void Painter::paint(Surface& target, const Fill& fill, const Cover& cover, const Blend& blend) {
  if (cover.outline.empty() || try_transfer(target, fill, cover, blend)) return;
  if (cover.whole() || fades_with_source(blend) || mixes_in_shader(blend) ||
      SoftPainter::can_draw(target, fill, cover, blend)) {
    add(target, fill, cover, blend);
    target.blank = false;
    target.opaque = target.opaque && keeps_opaque(blend);
    return;
  }
  const Surface saved = copy(target, pixels_touched(cover.outline.bounds(), target.area));
  add(target, fill, cover.solid(), blend);
  restore_outside(target, saved, cover);
}

void Painter::restore_outside(Surface& target, const Surface& saved, const Cover& cover) {
  if (saved.area.empty()) return;
  add(target, fill_from(saved), cover.inverse(saved.area), Blend::replace());
  target.blank = false;
  target.opaque = false;
}

void Painter::read(const Surface& source, image::Bitmap& pixels) {
  flush();
  const PixelRect texels = source.texels(source.area);
  pixels.reshape(texels.size());
  if (source.texture->has_pixels()) {
    copy_pixels(source.texture->pixels(texels), texels, pixels, PixelRect::of(texels.size()));
  } else {
    source.texture->read(texels, pixels.pixels().data(), texels.width);
  }
}

void Painter::give_up(const Surface& source, image::Bitmap& pixels) {
  if (!source.texture->is_mirrored() || source.area != source.viewport) return read(source, pixels);
  flush();
  std::swap(source.texture->pixels_to_change(source.texels(source.area)), pixels);
}

image::Bitmap& Painter::pixels_to_change(Surface& surface) {
  if (!surface.texture->is_mirrored() || surface.area != surface.viewport) surface = copy(surface, surface.area);
  flush();
  surface.blank = false;
  return surface.texture->pixels_to_change(surface.texels(surface.area));
}

}  // namespace offstage::render
