#include "render/prefix_cache.hpp"

#include <algorithm>
#include <utility>

#include "draw/digest.hpp"
#include "render/compositor.hpp"

namespace offstage::render {

std::size_t PrefixCache::take_in(const draw::DisplayList& list) {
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

Surface PrefixCache::flatten(const draw::DisplayList& list) {
  const PixelRect area = PixelRect::of(list.size);
  const std::size_t same = take_in(list);
  if (same < kept_items_) {
    kept_ = {};
    kept_items_ = 0;
  }
  Compositor compositor(tools_);
  if (same == 0) return compositor.flatten(list.items, {}, area, list.background);

  const std::span<const draw::Item> items = list.items;
  Graphics& graphics = tools_.graphics;
  Surface surface = kept_items_ > 0 ? graphics.copy(kept_, area) : graphics.cleared(area, list.background);
  if (same > kept_items_) {
    compositor.draw(items.first(same).subspan(kept_items_), {surface, {}, area});
    Surface prefix = graphics.copy(surface, area);
    graphics.device().flush();  // A later item may fail, and what waits is then dropped.
    kept_ = std::move(prefix);
    kept_items_ = same;
  }
  compositor.draw(items.subspan(same), {surface, {}, area});
  return surface;
}

}  // namespace offstage::render
