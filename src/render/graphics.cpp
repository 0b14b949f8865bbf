#include "render/graphics.hpp"

#include <utility>

#include "render/blending.hpp"
#include "render/pixels.hpp"

namespace offstage::render {

using draw::Blend;

void Graphics::begin_frame(Format working, Budget budget) {
  working_ = working;
  device_.begin_frame();
  budget_ = std::move(budget);
}

Surface Graphics::uncleared(const PixelRect& area, Format format) {
  if (area.empty()) return {};
  // A new surface is drawn into next, and what waits holds textures that could be lent again.
  device_.flush();
  budget_.charge_surface(area.size(), pool_.bytes_lent_with(area.size(), format));
  ++counts_.layers;
  counts_.layer_pixels += area.size().area();
  return pool_.take(area, format);
}

Surface Graphics::cleared(const PixelRect& area, const Color& color) {
  return filled(Solid{premultiplied(color)}, area);
}

Surface Graphics::filled(Shade shade, const PixelRect& area, Format format) {
  const auto* solid = std::get_if<Solid>(&shade);
  const bool is_blank = solid != nullptr && solid->color[3] <= 0;
  Surface surface = uncleared(area, format);
  fill(surface, {std::move(shade), {area}, Blend::replace()});
  surface.blank = is_blank;
  return surface;
}

Surface Graphics::copy(const Surface& source, const PixelRect& area) {
  const PixelRect shared = intersection(source.area, area);
  Surface result = shared == area ? uncleared(area, working_) : cleared(area);
  if (!shared.empty()) fill(result, {sampled(source), {shared}, Blend::replace()});
  return result;
}

Surface Graphics::fitted(Surface source, const PixelRect& area) {
  if (!holds(source.area, area)) return copy(source, area);
  source.area = area;
  return source;
}

Surface Graphics::cropped(const Surface& source) {
  return source.area == source.viewport ? source : filled(sampled(source), source.area, source.texture->format());
}

void Graphics::fill(Surface& target, DrawCommand command) {
  const Coverage& coverage = command.coverage;
  if (coverage.area.empty()) return;
  budget_.charge(command);
  // Either gives the same pixels, and need not read the target. Small sprites are left alike, to be drawn together.
  const bool is_plain = coverage.is_whole() && !coverage.cut;
  const bool is_large = coverage.area.size().area() >= 65'536;
  const bool hides_all = (is_large || command.blend == Blend::replace()) && is_plain && is_opaque(command.shade);
  if (command.blend == Blend::normal() && is_plain && is_large && (target.blank || hides_all)) {
    command.blend = Blend::replace();
  }
  const bool is_replaced = hides_all && command.blend == Blend::replace();
  target.opaque =
      is_replaced ? target.opaque || coverage.area == target.area : target.opaque && keeps_opaque(command.blend);
  target.blank = false;
  device_.fill(target, std::move(command));
}

Surface Graphics::blurred(const Surface& surface, Vec2 sigma, image::BlurEdge edge) {
  if (surface.area.empty() || surface.blank) return surface;
  Surface result = cropped(surface);
  budget_.charge_pass(result.area.size());
  device_.blur(result, sigma, edge);
  result.opaque = surface.opaque && edge == image::BlurEdge::clamp;
  return result;
}

Surface Graphics::shaded(const ShaderCall& call, const PixelRect& area) {
  Surface result = uncleared(area, working_);
  budget_.charge_pass(area.size());
  device_.run_shader(result, call);
  return result;
}

Surface Graphics::stored(const Surface& drawn, draw::Storage storage) {
  const bool is_exact = storage.format == draw::PixelFormat::rgba32f && storage.is_buffer;
  if (storage.format == draw::PixelFormat::rgba8888 || is_exact) return cropped(drawn);
  Surface result = uncleared(drawn.area, drawn.texture->format());
  device_.quantize(cropped(drawn), storage, result);
  result.opaque = drawn.opaque || storage.format == draw::PixelFormat::rgb565;
  return result;
}

}  // namespace offstage::render
