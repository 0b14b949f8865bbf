#pragma once

#include <functional>

#include "scene/evaluate/painter.hpp"

namespace offstage::scene {

/// For content with a transform or a blend of its own. It is given an item that has the node's, and completes it.
using ItemMaker = std::function<void(draw::Item&)>;

template <>
inline void Painter::draw(ItemMaker what, const Affine& to_local) {
  draw(draw::Mesh{}, to_local);
  what(items_.back());
}

}  // namespace offstage::scene
