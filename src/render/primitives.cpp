#include "render/primitives.hpp"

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

}  // namespace

void Primitive::paint(const Fill& fill, const Cover& cover) const {
  if (canvas_.silhouette) {
    tools_.painter.paint(canvas_.surface, Fill::solid(Color::white()), cover, draw::Blend::normal());
  } else {
    tools_.painter.paint(canvas_.surface, fill, cover, item_.blend);
  }
}

void Primitive::paint(const draw::Paint& paint, const Cover& cover) const {
  if (!cover.outline.empty()) this->paint(tools_.paints.fill(paint, placement_.to_item, item_.tint), cover);
}

void Primitive::paint(const draw::Source& source, const Affine& to_uv, const Cover& cover) const {
  if (!cover.outline.empty()) paint(tools_.pictures.fill(source, to_uv, item_.tint, cover.outline), cover);
}

void Primitive::draw(const draw::Box& box) const {
  paint(box.paint, tools_.covers.shape(box.shape, placement_, canvas_.clip));
}

void Primitive::draw(const draw::Outline& outline) const {
  paint(outline.paint, tools_.covers.path(*outline.path, outline.style, placement_.to_pixels, canvas_.clip));
}

void Primitive::draw(const draw::Glyphs& glyphs) const {
  paint(glyphs.paint, tools_.covers.glyphs(*glyphs.run, placement_.to_pixels, canvas_.clip));
}

void Primitive::draw(const draw::Sprite& sprite) const {
  const Cover cover = tools_.covers.sprite(sprite.shape, placement_, canvas_.clip);
  if (cover.outline.empty()) return;
  if (sprite.slice) {
    draw_slices(sprite, *sprite.slice, cover);
  } else {
    paint(sprite.source, between(sprite.shape.rect, sprite.window) * placement_.to_item, cover);
  }
}

void Primitive::draw_slices(const draw::Sprite& sprite, const draw::Sprite::Slice& slice, const Cover& whole) const {
  const Rect& outer = sprite.shape.rect;
  for (std::size_t index = 0; index < 9; ++index) {
    const Rect target = cell_of(outer, slice.target, index % 3, index / 3);
    if (target.empty()) continue;
    Cover cover = whole;
    if (placement_.to_pixels.keeps_axes()) {
      cover.outline.cut(pixels_centred(placement_.to_pixels.bounds(target), canvas_.clip).rect());
    } else {
      // Only the joints are cut: the outer edges keep their fringe.
      const auto edges = placement_.edges(target);
      const std::array joints{target.left > outer.left, target.top > outer.top, target.right < outer.right,
                              target.bottom < outer.bottom};
      for (std::size_t side = 0; side < edges.size(); ++side) {
        if (joints[side]) cover.outline.cut(edges[side]);
      }
      cover.rectangular = false;
      cover.uncut = false;
    }

    // Each part is a source of its own, so that a stretched one does not smear its neighbour's colour.
    const Rect window = cell_of(sprite.window, slice.source, index % 3, index / 3);
    Affine to_uv = between(target, window) * placement_.to_item;
    draw::Source part = sprite.source;
    const Affine to_picture = Affine::onto(part.region.rect());
    if (const PixelRect own = pixels_reached(to_picture.bounds(window), part.region); !part.uv && !own.empty()) {
      part.region = own;
      to_uv = between(own.rect(), {0, 0, 1, 1}) * to_picture * to_uv;
    }
    paint(part, to_uv, cover);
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
  const auto pixel = [&](const draw::Mesh::Vertex& corner) { return placement_.to_pixels.point(corner.position); };
  const auto to_weights = spanning(pixel(a), pixel(b), pixel(c)).inverse();
  Cover cover{.outline = Polygon(pixel(a), pixel(b), pixel(c))};
  cover.outline.cut(canvas_.clip.rect());
  if (!to_weights || cover.outline.empty()) return;

  Fill fill;
  if (mesh.source) {
    const Affine to_uv = spanning(a.uv, b.uv, c.uv) * *to_weights;
    fill = tools_.pictures.fill(*mesh.source, to_uv, Color::white(), cover.outline);
  }
  const auto color = [&](const draw::Mesh::Vertex& corner) { return premultiplied(corner.color * item_.tint); };
  const Fill::Corners colors{*to_weights, {color(a), color(b), color(c)}};
  fill.corners = &colors;
  fill.opaque = false;
  paint(fill, cover);
}

}  // namespace offstage::render
