#include "render/primitives.hpp"

#include <cmath>
#include "render/pixels.hpp"

namespace offstage::render {
namespace {

/// One of the nine parts into which `middle` divides `whole`.
Rect cell_of(const Rect& whole, const Rect& middle, std::size_t column, std::size_t row) {
  const std::array xs{whole.left, middle.left, middle.right, whole.right};
  const std::array ys{whole.top, middle.top, middle.bottom, whole.bottom};
  return {xs[column], ys[row], xs[column + 1], ys[row + 1]};
}

/// Takes (0, 0), (1, 0) and (0, 1) to the three points.
Affine spanning(Vec2 a, Vec2 b, Vec2 c) { return {b - a, c - a, a}; }

bool is_drawn_exactly(const draw::Source& source) {
  return source.picture && source.picture->drawing() != nullptr && !source.uv && source.filter == draw::Filter::linear;
}

/// A drawing antialiases its own edges. Where all of it shows, the box is a little larger, so as not to fade them
/// twice.
Coverage coverage_of_drawing(const draw::Sprite& sprite, const PixelMap& map, const PixelRect& within) {
  const bool is_cut =
      sprite.window != Rect{0, 0, 1, 1} || sprite.source.region != PixelRect::of(sprite.source.picture->size);
  if (is_cut || sprite.shape.is_round()) return coverage_of(sprite.shape, map, within);
  const PixelRect area = pixels_reached(map.to_pixels.bounds(sprite.shape.rect), within);
  if (map.to_pixels.keeps_axes()) return {area};
  return {area, Coverage::BoxEdges{map.edges(sprite.shape.rect.grown(rates(map.to_item)))}};
}

}  // namespace

void Primitive::submit(Shade shade, Coverage coverage) const {
  DrawCommand command{std::move(shade), std::move(coverage), item_.blend, item_.node};
  if (canvas_.silhouette) {
    command.shade = Solid{no_tint};
    command.blend = draw::Blend::normal();
  }
  tools_.graphics.fill(canvas_.surface, std::move(command));
}

void Primitive::fill(const draw::Paint& paint, Coverage coverage) const {
  if (!coverage.area.empty()) submit(shade_of(paint, map_.to_item, item_.tint), std::move(coverage));
}

void Primitive::fill(const draw::Source& source, const Affine& to_uv, Coverage coverage, const Rect& shown) const {
  if (coverage.area.empty()) return;
  Sampled shade = is_drawn_exactly(source) ? tools_.pictures.drawn_exactly(source, to_uv, item_.tint, coverage.area)
                                           : tools_.pictures.sampled(source, to_uv, item_.tint, coverage.area, shown);
  submit(std::move(shade), std::move(coverage));
}

void Primitive::draw(const draw::Box& box) const { fill(box.paint, coverage_of(box.shape, map_, canvas_.clip)); }

void Primitive::draw(const draw::Outline& outline) const {
  fill(outline.paint, coverage_of(outline.path, outline.style, map_.to_pixels, canvas_.clip));
}

void Primitive::draw(const draw::Glyphs& glyphs) const {
  std::optional<GlyphStroke> stroke = glyphs.stroke;
  if (stroke && (item_.tint.alpha < 1 || item_.blend != draw::Blend::normal())) stroke->is_under_fill = false;
  fill(glyphs.paint, coverage_of(glyphs.run, std::move(stroke), map_.to_pixels, canvas_.clip));
}

void Primitive::draw(const draw::Sprite& sprite) const {
  Coverage coverage = is_drawn_exactly(sprite.source) && !sprite.slice
                          ? coverage_of_drawing(sprite, map_, canvas_.clip)
                          : coverage_of_sprite(sprite.shape, map_, canvas_.clip);
  if (sprite.slice && !coverage.area.empty()) return draw_slices(sprite, *sprite.slice, coverage);
  if (!coverage.area.empty())
    fill(sprite.source, between(sprite.shape.rect, sprite.window) * map_.to_item, std::move(coverage), sprite.window);
}

void Primitive::draw_slices(const draw::Sprite& sprite, const draw::Sprite::Slice& slice, const Coverage& whole) const {
  const Rect& outer = sprite.shape.rect;
  for (std::size_t index = 0; index < 9; ++index) {
    const Rect target = cell_of(outer, slice.target, index % 3, index / 3);
    if (target.empty()) continue;
    Coverage coverage = whole;
    if (map_.to_pixels.keeps_axes()) {
      coverage.area = pixels_centred(map_.to_pixels.bounds(target), whole.area);
    } else {
      // Only the joints are cut: the outer edges keep their fringe.
      Polygon& cut = coverage.cut.emplace(whole.area.rect());
      const auto edges = map_.edges(target);
      const std::array joints{target.left > outer.left, target.top > outer.top, target.right < outer.right,
                              target.bottom < outer.bottom};
      for (std::size_t side = 0; side < edges.size(); ++side) {
        if (joints[side]) cut.cut(edges[side]);
      }
      coverage.area = pixels_touched(cut.bounds(), whole.area);
    }

    // Each part is a source of its own, so that a stretched one does not smear its neighbour's colour.
    const Rect window = cell_of(sprite.window, slice.source, index % 3, index / 3);
    Affine to_uv = between(target, window) * map_.to_item;
    draw::Source part = sprite.source;
    const Affine to_picture = Affine::onto(part.region.rect());
    if (const PixelRect own = pixels_reached(to_picture.bounds(window), part.region); !part.uv && !own.empty()) {
      part.region = own;
      to_uv = between(own.rect(), {0, 0, 1, 1}) * to_picture * to_uv;
    }
    fill(part, to_uv, std::move(coverage));
  }
}

void Primitive::draw(const draw::Mesh& mesh) const {
  const auto vertex = [&](std::size_t place) { return mesh.vertices.at(mesh.indices[place]); };
  for (std::size_t i = 0; i + 2 < mesh.indices.size(); i += 3) {
    draw_triangle(mesh, {vertex(i), vertex(i + 1), vertex(i + 2)});
  }
}

void Primitive::draw_triangle(const draw::Mesh& mesh, const std::array<draw::Mesh::Vertex, 3>& corners) const {
  const auto& [a, b, c] = corners;
  // Corners lie on the grid that GL puts them on, so that both devices give a pixel to the same triangle.
  const auto pixel = [&](const draw::Mesh::Vertex& corner) {
    constexpr double steps = 256;
    const Vec2 exact = map_.to_pixels.point(corner.position) * steps;
    return Vec2{std::nearbyint(exact.x), std::nearbyint(exact.y)} / steps;
  };
  const auto to_weights = spanning(pixel(a), pixel(b), pixel(c)).inverse();
  Polygon triangle(pixel(a), pixel(b), pixel(c));
  triangle.cut(canvas_.clip.rect());
  const PixelRect area = pixels_touched(triangle.bounds(), canvas_.clip);
  if (!to_weights || area.empty()) return;

  const auto color = [&](const draw::Mesh::Vertex& corner) { return premultiplied(corner.color * item_.tint); };
  Gouraud shade{*to_weights, {color(a), color(b), color(c)}};
  if (mesh.source)
    shade.source =
        tools_.pictures.sampled(*mesh.source, spanning(a.uv, b.uv, c.uv) * *to_weights, Color::white(), area);
  submit(std::move(shade), {.area = area, .cut = triangle});
}

}  // namespace offstage::render
