#pragma once

#include "draw/display_list.hpp"
#include "render/tools.hpp"

namespace offstage::render {

/// Draws one item that holds no others.
class Primitive {
 public:
  Primitive(Tools& tools, const Canvas& canvas, const draw::Item& item, const Placement& placement)
      : tools_(tools), canvas_(canvas), item_(item), placement_(placement) {}

  void draw(const draw::Box& box) const;
  void draw(const draw::Outline& outline) const;
  void draw(const draw::Glyphs& glyphs) const;
  void draw(const draw::Sprite& sprite) const;
  void draw(const draw::Mesh& mesh) const;

 private:
  void paint(const draw::Paint& paint, const Cover& cover) const;
  void paint(const draw::Source& source, const Affine& to_uv, const Cover& cover) const;
  void paint(const Fill& fill, const Cover& cover) const;
  void draw_slices(const draw::Sprite& sprite, const draw::Sprite::Slice& slice, const Cover& whole) const;
  void draw_triangle(const draw::Mesh& mesh, const std::array<draw::Mesh::Vertex, 3>& corners) const;

  Tools& tools_;
  const Canvas& canvas_;
  const draw::Item& item_;
  const Placement& placement_;
};

}  // namespace offstage::render
