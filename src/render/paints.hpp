#pragma once

#include "render/cache.hpp"
#include "render/painter.hpp"

namespace offstage::render {

/// Turns colours and gradients into fills. A fill lives until the next is made.
class Paints {
 public:
  Paints(const gl::Context& context, Painter& painter, Counts& counts);

  /// `to_item` takes a pixel into the item's space.
  Fill fill(const draw::Paint& paint, const Affine& to_item, const Color& tint);

 private:
  struct Table {
    std::vector<Float4> texels;
    Texture texture;
  };

  Fill many_stops(const draw::Gradient& gradient, const Color& tint);

  const gl::Context& context_;
  Painter& painter_;
  Counts& counts_;
  Cache<Table> stops_;
};

}  // namespace offstage::render
