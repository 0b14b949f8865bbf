#include "render/ground.hpp"

#include <algorithm>
#include <utility>

#include "draw/digest.hpp"
#include "render/compositor.hpp"

namespace offstage::render {

std::size_t Ground::take_in(const draw::DisplayList& list) {
  constexpr std::size_t fewest_hashed = 256;
  Digest so_far = draw::digest_of(draw::DisplayList{list.size, list.background});
  std::size_t same = 0;
  std::size_t index = 0;
  for (; index < list.items.size() && index < std::max(fewest_hashed, 16 * same); ++index) {
    so_far = Hasher().add(so_far).add(draw::digest_of(list.items[index])).digest();
    if (index == last_.size()) {
      last_.push_back(so_far);
    } else if (std::exchange(last_[index], so_far) == so_far) {
      same = index + 1;
    }
  }
  last_.resize(index);
  return same;
}

Surface Ground::flatten(const draw::DisplayList& list) {
  const PixelRect area = PixelRect::of(list.size);
  const std::size_t same = take_in(list);
  if (same < kept_items_) {
    kept_ = {};
    kept_items_ = 0;
  }
  Compositor compositor(tools_);
  if (same == 0) return compositor.flatten(list.items, {}, area, list.background);

  const std::span<const draw::Item> items = list.items;
  Painter& painter = tools_.painter;
  Surface surface = kept_items_ > 0 ? painter.copy(kept_, area) : painter.cleared(area, list.background);
  if (same > kept_items_) {
    compositor.draw(items.first(same).subspan(kept_items_), {surface, {}, area});
    kept_ = painter.copy(surface, area);
    kept_items_ = same;
  }
  compositor.draw(items.subspan(same), {surface, {}, area});
  return surface;
}

}  // namespace offstage::render
