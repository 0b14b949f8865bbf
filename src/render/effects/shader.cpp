#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "base/limits.hpp"
#include "render/effects/effects.hpp"
#include "render/pixels.hpp"

namespace offstage::render {
namespace {

/// How far beyond its box a backdrop's shader can read, in pixels.
constexpr double backdrop_margin = 2'048;

std::vector<double> columns_of(const Affine& map) {
  return {map.x_axis.x, map.x_axis.y, map.y_axis.x, map.y_axis.y, map.origin.x, map.origin.y};
}

std::vector<double> channel_sizes(const ShaderCall& call) {
  std::vector<double> sizes;
  for (const char digit : {'0', '1', '2', '3'}) {
    const auto found = std::ranges::find(call.inputs, std::string("iChannel") + digit, &ShaderCall::Input::name);
    const Vec2 size = found != call.inputs.end() ? found->texture->size().vec() : Vec2{};
    sizes.insert(sizes.end(), {size.x, size.y, 1});
  }
  return sizes;
}

}  // namespace

/// The shader runs on the very pixels that are wanted, so it is as sharp when turned or enlarged as when not.
Surface Effects::apply(const draw::Shader& shader, const Request& request) const {
  const Rect& box = owner_.extent.box;
  if (box.empty()) return {};
  const Affine& to_pixels = request.owner.to_pixels;
  const Vec2 density = rates(request.owner.to_item);
  const Vec2 margin = owner_.behind != nullptr ? density * backdrop_margin : Vec2{shader.reach, shader.reach};
  const Rect reached = box.grown(margin);
  const PixelRect area = pixels_reached(to_pixels.bounds(reached), request.area);
  if (area.empty()) return {};

  const draw::ShaderCode& code = *shader.code;
  const bool is_shadertoy = code.dialect == draw::ShaderCode::Dialect::shadertoy;
  // A trail that persists is drawn apart from its buffer, in bytes.
  ShaderCall call{&code, shader.uniforms, {}, shader.fills_buffer && tools_.pictures.is_for_buffer()};
  if (code.reads_source && !is_shadertoy) {
    if (const Surface source = effect_source(request, reached, call); source.texture)
      call.inputs.push_back({"offstage_source", source.texture});
  }
  if (code.reads_source && is_shadertoy &&
      std::ranges::count(shader.inputs, "iChannel0", &draw::Shader::Input::name) == 0) {
    // It lies along the box, as the shader may fetch its texels.
    call.inputs.push_back({.name = "iChannel0",
                           .texture = graphics_.cropped(lookup_source(request, {})).texture,
                           .has_mipmaps = code.reads_mipmaps});
  }
  for (const auto& [name, source, wrap, has_mipmaps] : shader.inputs)
    call.inputs.push_back({name, tools_.pictures.texels_of(source), source.filter, wrap, has_mipmaps});

  const Affine box_to_uv = between(box, {0, 0, 1, 1});
  const Affine to_uv = box_to_uv * request.owner.to_item * Affine::translation(origin_of(area));
  const Vec2 size = pixels_of_box(request);
  const Affine uv_to_coord = between({0, 0, 1, 1}, is_shadertoy ? Rect{0, size.y, size.x, 0} : Rect::of({}, size));
  const Rect edges = box_to_uv.bounds(reached);
  call.uniforms.insert(call.uniforms.end(), {{"offstage_to_uv", columns_of(to_uv)},
                                             {"offstage_to_coord", columns_of(uv_to_coord * to_uv)},
                                             {"offstage_reached", {edges.left, edges.top, edges.right, edges.bottom}},
                                             {"offstage_pixels", {box.width() / density.x, box.height() / density.y}},
                                             {"offstage_fills_buffer", {call.fills_buffer ? 1.0 : 0.0}},
                                             {"u_size", {box.width(), box.height()}},
                                             {"iResolution", {size.x, size.y, 1}},
                                             {"iChannelResolution", channel_sizes(call)}});
  return graphics_.shaded(call, area);
}

/// It lies on the target's own pixels, so that a lookup at the pixel's own uv changes nothing.
Surface Effects::effect_source(const Request& request, const Rect& reached, ShaderCall& call) const {
  Rect needed = request.owner.to_pixels.bounds(reached);
  if (const Canvas* behind = owner_.behind; behind != nullptr && behind->view == request.view)
    needed = intersection(needed, behind->surface.area.rect());
  if (needed.empty()) return {};
  // Of a box that is far larger than the picture, a coarser copy must do.
  const double max_pixels = std::max(0x1p25, 4.0 * static_cast<double>(request.area.size().area()));
  double scale = std::min(1.0, std::sqrt(max_pixels / (needed.width() * needed.height())));
  if (const double side = std::max(needed.width(), needed.height()); side * scale > limits::side)
    scale = (limits::side - 2) / side;
  const Affine coarser = Affine::scaling({scale, scale});
  const PixelRect area = pixels_reached(coarser.bounds(needed), all_pixels);
  if (area.empty()) return {};
  const Affine from_uv = coarser * request.owner.to_pixels * between({0, 0, 1, 1}, owner_.extent.box);
  call.uniforms.push_back({"offstage_to_source", columns_of(between(area.rect(), {0, 0, 1, 1}) * from_uv)});
  const Surface content = graphics_.fitted(run(request.before, coarser * request.view, area), area);
  return graphics_.cropped(content);
}

}  // namespace offstage::render
