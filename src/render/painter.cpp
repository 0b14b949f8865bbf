#include "render/painter.hpp"

#include <algorithm>

#include "render/blending.hpp"
#include "render/pixels.hpp"
#include "render/sampling.hpp"

namespace offstage::render {

using draw::Blend;

Painter::Painter(const gl::Context& context, Counts& counts, bool stamps)
    : gl_(gl::api(context)), counts_(counts), pool_(context, counts), reader_(context), batch_(context, counts) {
  gl_.BindFramebuffer(GL_READ_FRAMEBUFFER, reader_.id());
  gl_.Disable(GL_DITHER);
  if (stamps) stamper_.emplace(gl_, counts);
}

void Painter::begin_frame(const Working& working) {
  batch_.discard();
  if (stamper_) stamper_->discard();
  pool_.begin_frame(working);
}

void Painter::flush() {
  batch_.flush();
  if (stamper_) stamper_->flush();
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

void Painter::clear(Surface& surface, const Color& color) {
  attach(gl_, GL_DRAW_FRAMEBUFFER, *surface.texture);
  gl_.ClearBufferfv(GL_COLOR, 0, premultiplied(color).data());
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
  attach(gl_, GL_READ_FRAMEBUFFER, source);
  attach(gl_, GL_DRAW_FRAMEBUFFER, *target.texture);
  const PixelRect from = pixels_centred(area.rect().moved(shift), all_pixels);
  const PixelRect to = target.texels(area);
  gl_.BlitFramebuffer(from.x, from.y, from.right(), from.bottom(), to.x, to.y, to.right(), to.bottom(),
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
  target.blank = false;
}

/// A large patch that only moves texels is a copy of memory, with no shader to compile or run.
bool Painter::try_transfer(Surface& target, const Fill& fill, const Cover& cover, const Blend& blend) {
  if (!fill.verbatim || !cover.rectangular || !cover.whole()) return false;
  if (blend != Blend::replace() && !(blend == Blend::normal() && (fill.opaque || target.blank))) return false;
  const PixelRect area = pixels_centred(cover.outline.bounds(), target.area);
  const PixelRect texels = pixels_centred(area.rect().moved(fill.verbatim->shift), all_pixels);
  if (area.size().area() < draw_call_pixels || !holds(fill.verbatim->texels, texels)) return false;
  transfer(*fill.shading.source.texture, fill.verbatim->shift, target, area);
  if (counts_.meter != nullptr) counts_.meter->add_pixels(static_cast<double>(area.size().area()));
  target.opaque = fill.opaque && (target.opaque || area == target.area);
  return true;
}

bool Painter::try_stamp(const Surface& target, const Fill& fill, const Cover& cover, const Blend& blend) {
  if (!stamper_ || !Stamper::suits(target, cover, blend)) return false;
  if (!stamper_->has_room_for(target)) flush();
  if (fill.stamp) {
    stamper_->add(target, *fill.stamp, cover, blend);
    return true;
  }

  // A layer's texels are only in GL. They are worth fetching, a strip at a time, where each pixel shows its own.
  if (!fill.verbatim || !cover.rectangular || fill.shading.source.texture->format() != Format::rgba8) return false;
  const PixelRect area = pixels_centred(cover.outline.bounds(), target.area);
  const auto texels_of = [&](const PixelRect& pixels) {
    return pixels_centred(pixels.rect().moved(fill.verbatim->shift), all_pixels);
  };
  if (area.size().area() < draw_call_pixels / 4 || !holds(fill.verbatim->texels, texels_of(area))) return false;
  constexpr int strip_pixels = 1 << 16;
  const int rows = std::max(1, strip_pixels / area.width);
  for (int top = area.y; top < area.bottom(); top += rows) {
    const PixelRect strip = overlap(area, {area.x, top, area.width, rows});
    read(*fill.shading.source.texture, texels_of(strip), fetched_);
    stamper_->add(target, {&fetched_, PixelRect::of(strip.size()), Affine::translation(-origin_of(strip))},
                  Cover::of(strip), blend);
  }
  flush();
  return true;
}

void Painter::add(const Surface& target, const Fill& fill, const Cover& cover, const Blend& blend) {
  if (try_stamp(target, fill, cover, blend)) return;
  if (stamper_ && !stamper_->lets_pass(target, cover)) flush();
  batch_.add(target, fill, cover, blend);
}

void Painter::paint(Surface& target, const Fill& fill, const Cover& cover, const Blend& blend) {
  if (cover.outline.empty() || try_transfer(target, fill, cover, blend)) return;
  if (cover.whole() || fades_with_source(blend) || mixes_in_shader(blend)) {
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
  read(*source.texture, source.texels(source.area), pixels);
}

void Painter::read(const Texture& source, const PixelRect& texels, image::Bitmap& pixels) {
  flush();
  pixels.reshape(texels.size());
  attach(gl_, GL_READ_FRAMEBUFFER, source);
  gl_.ReadPixels(texels.x, texels.y, texels.width, texels.height, GL_RGBA, GL_UNSIGNED_BYTE, pixels.pixels().data());
}

void Painter::write(Surface& target, const image::Bitmap& pixels) {
  flush();
  target.texture->write(target.texels(target.area), pixels.pixels().data(), pixels.width());
  target.blank = false;
}

}  // namespace offstage::render
