#include "draw/digest.hpp"

#include "draw/mosaic.hpp"
#include "draw/shader_code.hpp"

namespace offstage::draw {
namespace {

/// Structs are taken apart by structured bindings, so that a new member fails to compile until it is counted here.
class ListHasher {
 public:
  template <class... Parts>
  void add(const Parts&... parts) {
    (add_one(parts), ...);
  }

  Digest digest() const { return hasher_.digest(); }

 private:
  template <class Number>
    requires std::is_arithmetic_v<Number> || std::is_enum_v<Number>
  void add_one(Number number) {
    hasher_.add(number);
  }

  template <class List>
    requires requires(const List& list) { list.begin(); }
  void add_one(const List& list) {
    add(list.size());
    for (const auto& each : list) add(each);
  }

  template <class Maybe>
    requires requires(const Maybe& maybe) { *maybe; }
  void add_one(const Maybe& maybe) {
    add(static_cast<bool>(maybe));
    if (maybe) add(*maybe);
  }

  template <class... Choices>
  void add_one(const std::variant<Choices...>& choice) {
    add(choice.index());
    std::visit([this](const auto& chosen) { this->add(chosen); }, choice);
  }

  void add_one(Vec2 point) { add(point.x, point.y); }
  void add_one(const Color& color) { add(color.red, color.green, color.blue, color.alpha); }
  void add_one(const Rect& rect) { add(rect.origin(), rect.right, rect.bottom); }
  void add_one(const PixelRect& rect) { add(rect.rect()); }
  void add_one(const RoundRect& shape) { add(shape.rect, shape.radii.each); }
  void add_one(const Affine& map) { add(map.x_axis, map.y_axis, map.origin); }
  void add_one(const Path& path) { add(path.verbs(), path.points()); }
  void add_one(const GlyphRun& run) { hasher_.add(run.digest()); }
  void add_one(const image::Picture& picture) { hasher_.add(picture.digest); }
  void add_one(const Mosaic& mosaic) { hasher_.add(mosaic.digest()); }
  void add_one(const ShaderCode& code) { hasher_.add(code.digest); }
  void add_one(const TextureId& texture) { hasher_.add(texture.digest); }

  void add_one(const Pen& whole) {
    const auto& [width, cap, join, dash, dash_offset, miter_limit, trim_from, trim_to] = whole;
    add(width, cap, join, dash, dash_offset, miter_limit, trim_from, trim_to);
  }
  void add_one(const Gradient::Stop& whole) {
    const auto& [offset, color] = whole;
    add(offset, color);
  }
  void add_one(const Gradient& whole) {
    const auto& [kind, from, to, stops, spread] = whole;
    add(kind, from, to, stops, spread);
  }
  void add_one(const Blend& whole) {
    const auto& [src, dst, mode] = whole;
    add(src, dst, mode);
  }
  void add_one(const UvMap& whole) {
    const auto& [transform, wrap] = whole;
    add(transform, wrap);
  }
  void add_one(const Source& whole) {
    const auto& [picture, region, filter, uv, texture] = whole;
    add(picture, region, filter, uv, texture);
  }
  void add_one(const Blur& whole) {
    const auto& [sigma, edge] = whole;
    add(sigma, edge);
  }
  void add_one(const Lookup::Wave& whole) {
    const auto& [amplitude, length, phase, axis] = whole;
    add(amplitude, length, phase, axis);
  }
  void add_one(const Lookup& whole) {
    const auto& [uv, map, amount, wave] = whole;
    add(uv, map, amount, wave);
  }
  void add_one(const Shadow& whole) {
    const auto& [offset, sigma, color, spread, inner] = whole;
    add(offset, sigma, color, spread, inner);
  }
  void add_one(const Perspective& whole) {
    const auto& [rotate_x, rotate_y, distance] = whole;
    add(rotate_x, rotate_y, distance);
  }
  void add_one(const ColorMatrix& whole) {
    const auto& [rows] = whole;
    add(rows);
  }
  void add_one(const Shader::Uniform& whole) {
    const auto& [name, numbers] = whole;
    add(name, numbers);
  }
  void add_one(const Shader::Input& whole) {
    const auto& [name, source, wrap, has_mipmaps] = whole;
    add(name, source, wrap, has_mipmaps);
  }
  void add_one(const Shader& whole) {
    const auto& [code, uniforms, inputs, reach, fills_buffer] = whole;
    add(code, uniforms, inputs, reach, fills_buffer);
  }
  void add_one(const Box& whole) {
    const auto& [shape, paint] = whole;
    add(shape, paint);
  }
  void add_one(const Outline& whole) {
    const auto& [path, style, paint] = whole;
    add(path, style, paint);
  }
  void add_one(const GlyphStroke& whole) {
    const auto& [pen, is_under_fill] = whole;
    add(pen, is_under_fill);
  }
  void add_one(const Glyphs& whole) {
    const auto& [run, paint, stroke] = whole;
    add(run, paint, stroke);
  }
  void add_one(const Sprite::Slice& whole) {
    const auto& [source, target] = whole;
    add(source, target);
  }
  void add_one(const Sprite& whole) {
    const auto& [source, shape, window, slice] = whole;
    add(source, shape, window, slice);
  }
  void add_one(const Tiles& whole) {
    const auto& [mosaic, shape, filter] = whole;
    add(mosaic, shape, filter);
  }
  void add_one(const Mesh::Vertex& whole) {
    const auto& [position, uv, color] = whole;
    add(position, uv, color);
  }
  void add_one(const Mesh& whole) {
    const auto& [vertices, indices, source] = whole;
    add(vertices, indices, source);
  }
  void add_one(const Clip& whole) {
    const auto& [shape, items] = whole;
    add(shape, items);
  }
  void add_one(const Layer& whole) {
    const auto& [items, box, passes, mask] = whole;
    add(items, box, passes, mask);
  }
  void add_one(const Backdrop& whole) {
    const auto& [shape, passes] = whole;
    add(shape, passes);
  }
  void add_one(const Mean& whole) {
    const auto& [samples] = whole;
    add(samples);
  }
  void add_one(const Item& whole) {
    const auto& [what, transform, tint, blend, node] = whole;
    add(what, transform, tint, blend);
  }

  Hasher hasher_;
};

}  // namespace

Digest digest_of(const Item& item) {
  ListHasher hasher;
  hasher.add(item);
  return hasher.digest();
}

Digest digest_of(const DisplayList& list) {
  ListHasher hasher;
  hasher.add(list.size.vec(), list.background, list.items);
  return hasher.digest();
}

}  // namespace offstage::draw
