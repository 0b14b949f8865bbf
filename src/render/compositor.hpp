#pragma once

#include <span>

#include "draw/display_list.hpp"
#include "render/tools.hpp"

namespace offstage::render {

/// Walks a display list: its clips, layers, means and backdrops.
class Compositor {
 public:
  explicit Compositor(Tools& tools) : tools_(tools), graphics_(tools.graphics) {}

  /// `area` of the items, drawn over `background`. `view` takes frame space to those pixels.
  Surface flatten(const draw::Items& items, const Affine& view, const PixelRect& area, const Color& background = {});
  void draw(std::span<const draw::Item> items, const Canvas& canvas);

 private:
  void draw(const draw::Item& item, const Canvas& canvas);
  void draw_clip(const draw::Item& item, const draw::Clip& clip, const PixelMap& map, const Canvas& canvas);
  /// `group` is a layer or a mean.
  template <class Group>
  void draw_group(const draw::Item& item, const Group& group, const Canvas& canvas);
  void draw_backdrop(const draw::Item& item, const draw::Backdrop& backdrop, const PixelMap& map, const Canvas& canvas);
  void draw_silhouette(const draw::Item& item, const draw::Layer& layer, const Canvas& canvas);
  void draw_silhouette(const draw::Item& item, const draw::Mean& mean, const Canvas& canvas);
  /// The layer after its passes and mask. The result's area lies inside `area`.
  Surface finish(const draw::Item& item, const draw::Layer& layer, const Affine& view, const PixelRect& area);
  Surface finish(const draw::Item& item, const draw::Mean& mean, const Affine& view, const PixelRect& area);

  Tools& tools_;
  Graphics& graphics_;
};

}  // namespace offstage::render
