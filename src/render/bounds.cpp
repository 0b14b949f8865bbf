#include "render/bounds.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "base/overloaded.hpp"
#include "raster/glyph_cache.hpp"
#include "raster/outliner.hpp"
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
         std::holds_alternative<draw::Perspective>(pass) ||
         (blur != nullptr && blur->edge == draw::Blur::Edge::clamp) || (matrix != nullptr && floods(*matrix));
}

/// As bounds_of, but with no margin round strokes.
Rect tight_bounds_of(const draw::Items& items, const Affine& view) {
  Rect rect;
  for (const draw::Item& item : items) {
    Rect bounds = bounds_of(item, view);
    if (const auto* outline = std::get_if<draw::Outline>(&item.what)) {
      bounds = raster::tight_bounds(*outline->path, outline->style, compose(view, item.transform));
    } else if (const auto* glyphs = std::get_if<draw::Glyphs>(&item.what); glyphs != nullptr && glyphs->stroke) {
      bounds = raster::tight_bounds(*glyphs->run->border(), glyphs->stroke->pen, compose(view, item.transform));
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
                        [&](const draw::Glyphs& glyphs) { return raster::bounds(*glyphs.run, glyphs.stroke, map); },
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
              if (shadow.inner || rect.empty()) return rect;
              const Rect spread = rect.grown({shadow.spread, shadow.spread});
              return hull(rect, blurred_bounds(spread, {shadow.sigma, shadow.sigma}).moved(shadow.offset));
            },
            [&](const draw::Perspective& perspective) {
              const Homography map = projection_of(perspective, box);
              return projected_bounds(part_seen(rect, map), map);
            },
            [&](const draw::ColorMatrix& matrix) { return floods(matrix) ? hull(rect, box) : rect; },
        },
        pass);
  }
  return rect;
}

Homography projection_of(const draw::Perspective& perspective, const Rect& box) {
  const Vec2 tilt = direction(perspective.rotate_x);
  const Vec2 turn = direction(perspective.rotate_y);
  const Vec2 nearer = Vec2{-turn.y * tilt.x, tilt.y} / perspective.distance;
  const Homography about_centre{{{{turn.x, 0, 0}, {turn.y * tilt.y, tilt.x, 0}, {-nearer.x, -nearer.y, 1}}}};
  return Homography::of(Affine::translation(box.center())) * about_centre *
         Homography::of(Affine::translation(-box.center()));
}

Polygon part_seen(const Rect& rect, const Homography& map, const std::optional<Rect>& window) {
  // Nearer than this, things are a thousand times their size.
  constexpr double min_depth = 1e-3;
  const auto& [x, y, w] = map.rows;
  Polygon seen(rect);
  seen.cut(HalfPlane{{w[0], w[1]}, w[2] - min_depth});
  if (!window) return seen;
  const auto keep = [&](const std::array<double, 3>& row, double edge, double inwards) {
    seen.cut(HalfPlane{Vec2{row[0] - edge * w[0], row[1] - edge * w[1]} * inwards, (row[2] - edge * w[2]) * inwards});
  };
  keep(x, window->left, 1);
  keep(x, window->right, -1);
  keep(y, window->top, 1);
  keep(y, window->bottom, -1);
  return seen;
}

Rect projected_bounds(const Polygon& seen, const Homography& map) {
  if (seen.empty()) return {};
  Rect rect = Rect::of(map.point(seen.points().front()), {});
  for (const Vec2 corner : seen.points()) rect = rect.including(map.point(corner));
  return rect;
}

bool floods(const draw::ColorMatrix& matrix) { return matrix.rows.back() > 0; }

double reading_reach(std::span<const draw::Pass> passes) {
  double reach = 0;
  for (const draw::Pass& pass : passes) {
    if (const auto* blur = std::get_if<draw::Blur>(&pass)) reach += blur_reach * std::max(blur->sigma.x, blur->sigma.y);
    if (const auto* shadow = std::get_if<draw::Shadow>(&pass))
      reach += blur_reach * shadow->sigma + length(shadow->offset) + std::abs(shadow->spread);
    if (std::holds_alternative<draw::Shader>(pass)) reach += limits::side;  // It may read anywhere.
  }
  return reach;
}

}  // namespace offstage::render
