#include "render/bounds.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "base/overloaded.hpp"
#include "raster/coverage.hpp"
#include "render/pixels.hpp"

namespace offstage::render {
namespace {

Rect mapped_bounds(const Affine& map, const Rect& rect) { return rect.empty() ? Rect{} : map.bounds(rect); }

Rect mesh_bounds(const draw::Mesh& mesh, const Affine& map) {
  if (mesh.vertices.empty()) return {};
  Rect rect = Rect::of(map.point(mesh.vertices.front().position), {});
  for (const auto& vertex : mesh.vertices) rect = rect.including(map.point(vertex.position));
  return rect;
}

Rect layer_bounds(const draw::Layer& layer, const Affine& transform, const Affine& view) {
  const Rect rect = layer.passes.empty()
                        ? bounds_of(layer.items, view)
                        : mapped_bounds(compose(view, transform), Extent::of(layer, transform).after(layer.passes));
  return layer.mask ? intersection(rect, bounds_of(*layer.mask, view)) : rect;
}

Rect mean_bounds(const draw::Mean& mean, const Affine& view) {
  Rect rect;
  for (const draw::Items& sample : mean.samples) rect = hull(rect, bounds_of(sample, view));
  return rect;
}

Rect blurred_bounds(const Rect& rect, Vec2 sigma) { return rect.empty() ? rect : rect.grown(sigma * blur_reach); }

/// Whether the pass's result depends on where the box lies.
bool needs_box(const draw::Pass& pass) {
  const auto* blur = std::get_if<draw::Blur>(&pass);
  const auto* matrix = std::get_if<draw::ColorMatrix>(&pass);
  return std::holds_alternative<draw::Lookup>(pass) || std::holds_alternative<draw::Shader>(pass) ||
         (blur != nullptr && blur->edge == draw::Blur::Edge::clamp) || (matrix != nullptr && floods(*matrix));
}

/// As bounds_of, but with no margin round strokes.
Rect tight_bounds_of(const draw::Items& items, const Affine& view) {
  Rect rect;
  for (const draw::Item& item : items) {
    Rect bounds = bounds_of(item, view);
    if (const auto* outline = std::get_if<draw::Outline>(&item.what)) {
      bounds = raster::tight_bounds(*outline->path, outline->style, compose(view, item.transform));
    } else if (const auto* clip = std::get_if<draw::Clip>(&item.what)) {
      bounds = intersection(bounds, tight_bounds_of(clip->items, view));
    } else if (const auto* layer = std::get_if<draw::Layer>(&item.what); layer != nullptr && layer->passes.empty()) {
      bounds = intersection(bounds, tight_bounds_of(layer->items, view));
    }
    rect = hull(rect, bounds);
  }
  return rect;
}

}  // namespace

Rect bounds_of(const draw::Items& items, const Affine& view) {
  Rect rect;
  for (const draw::Item& item : items) rect = hull(rect, bounds_of(item, view));
  return rect;
}

Rect bounds_of(const draw::Item& item, const Affine& view) {
  const Affine map = compose(view, item.transform);
  return std::visit(Overloaded{
                        [&](const draw::Outline& outline) { return raster::bounds(*outline.path, outline.style, map); },
                        [&](const draw::Glyphs& glyphs) { return glyphs.run->bounds(map); },
                        [&](const draw::Mesh& mesh) { return mesh_bounds(mesh, map); },
                        [&](const draw::Layer& layer) { return layer_bounds(layer, item.transform, view); },
                        [&](const draw::Mean& mean) { return mean_bounds(mean, view); },
                        [&](const draw::Clip& clip) {
                          return intersection(mapped_bounds(map, clip.shape.rect), bounds_of(clip.items, view));
                        },
                        [&](const auto& shaped) { return mapped_bounds(map, shaped.shape.rect); },
                    },
                    item.what);
}

Extent Extent::of(const draw::Layer& layer, const Affine& transform) {
  const auto to_owner = transform.inverse();
  if (!to_owner) return {};
  const Rect content = bounds_of(layer.items, *to_owner);
  if (layer.box) return {content, *layer.box};
  return {content, std::ranges::any_of(layer.passes, needs_box) ? tight_bounds_of(layer.items, *to_owner) : content};
}

Rect Extent::after(std::span<const draw::Pass> passes) const {
  Rect rect = content;
  for (const draw::Pass& pass : passes) {
    rect = std::visit(
        Overloaded{
            [&](const draw::Blur& blur) {
              const Rect spread = blurred_bounds(rect, blur.sigma);
              return blur.edge == draw::Blur::Edge::clamp ? intersection(spread, box) : spread;
            },
            [&](const draw::Lookup&) { return box; },
            [&](const draw::Shader& shader) { return box.empty() ? Rect{} : box.grown({shader.reach, shader.reach}); },
            [&](const draw::Shadow& shadow) {
              return hull(rect, blurred_bounds(rect, {shadow.sigma, shadow.sigma}).moved(shadow.offset));
            },
            [&](const draw::ColorMatrix& matrix) { return floods(matrix) ? hull(rect, box) : rect; },
        },
        pass);
  }
  return rect;
}

bool floods(const draw::ColorMatrix& matrix) { return matrix.rows.back() > 0; }

double reading_reach(std::span<const draw::Pass> passes) {
  double reach = 0;
  for (const draw::Pass& pass : passes) {
    if (const auto* blur = std::get_if<draw::Blur>(&pass)) reach += blur_reach * std::max(blur->sigma.x, blur->sigma.y);
    if (const auto* shadow = std::get_if<draw::Shadow>(&pass))
      reach += blur_reach * shadow->sigma + length(shadow->offset);
    if (std::holds_alternative<draw::Shader>(pass)) reach += limits::side;  // It may read anywhere.
  }
  return reach;
}

}  // namespace offstage::render
