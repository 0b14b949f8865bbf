#pragma once

#include "draw/display_list.hpp"
#include "render/tools.hpp"

namespace offstage::render {

/// Draws one item that holds no others.
class Primitive {
 public:
  Primitive(Tools& tools, const Canvas& canvas, const draw::Item& item, const PixelMap& map)
      : tools_(tools), canvas_(canvas), item_(item), map_(map) {}

  void draw(const draw::Box& box) const;
  void draw(const draw::Outline& outline) const;
  void draw(const draw::Glyphs& glyphs) const;
  void draw(const draw::Sprite& sprite) const;
  void draw(const draw::Mesh& mesh) const;
  void draw(const draw::Tiles& tiles) const;

 private:
  void fill(const draw::Paint& paint, Coverage coverage) const;
  void fill(const draw::Source& source, const Affine& to_uv, Coverage coverage, const Rect& shown = {0, 0, 1, 1}) const;
  void submit(Shade shade, Coverage coverage) const;
  void draw_slices(const draw::Sprite& sprite, const draw::Sprite::Slice& slice, const Coverage& whole) const;
  void draw_tiles_in(const draw::Tiles& tiles, const PixelRect& area) const;
  void draw_triangle(const draw::Mesh& mesh, const std::array<draw::Mesh::Vertex, 3>& corners) const;

  Tools& tools_;
  const Canvas& canvas_;
  const draw::Item& item_;
  const PixelMap& map_;
};

}  // namespace offstage::render
