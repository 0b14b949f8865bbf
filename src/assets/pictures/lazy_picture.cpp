#include "assets/pictures/lazy_picture.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "assets/pictures/animated_picture.hpp"
#include "image/codec/decode.hpp"

namespace offstage::assets {

LazyPicture::LazyPicture(image::PictureInfo info, image::Orientation orientation, Decoder decode,
                         std::shared_ptr<PixelCache> cache)
    : Picture(std::move(info)), orientation_(orientation), decode_(std::move(decode)), cache_(std::move(cache)) {}

std::shared_ptr<const image::Pixels> LazyPicture::decoded(int reduction) const {
  return cached_pixels(cache_->decoded, Hasher().add(digest).add(reduction).digest(), [&] {
    auto made = std::make_shared<const image::Pixels>(decode_(reduction));
    const std::lock_guard lock(mutex_);
    if ((reductions_decoded_ & reduction) != 0) held_.push_back(made);
    reductions_decoded_ |= reduction;
    return made;
  });
}

int LazyPicture::reduction_for(const image::Level& level) const {
  const Vec2 step = level.window.size() / level.size.vec();
  // A few whole pixels must be left of the region.
  const int room = std::min(level.region.width, level.region.height) / 4;
  return image::reduction_for(size, std::min(step.x, step.y), std::min(max_reduction, room));
}

image::Level LazyPicture::in_reduced(image::Level level, int reduction) const {
  const auto excess = [&](int side) { return (reduction - side % reduction) % reduction; };
  const auto [mirrors_x, mirrors_y, transposes] = orientation_;
  const PixelSize before{(transposes ? mirrors_y : mirrors_x) ? excess(size.width) : 0,
                         (transposes ? mirrors_x : mirrors_y) ? excess(size.height) : 0};
  // A pixel that the region's edge cuts holds some of what lies outside, unless that is the picture's edge too.
  const auto first = [&](int edge, int lead) { return edge == 0 ? 0 : (edge + lead + reduction - 1) / reduction; };
  const auto end = [&](int edge, int lead, int side) {
    return (edge + lead + (edge == side ? reduction - 1 : 0)) / reduction;
  };
  const PixelRect whole = level.region;
  level.region.x = first(whole.x, before.width);
  level.region.y = first(whole.y, before.height);
  level.region.width = end(whole.right(), before.width, size.width) - level.region.x;
  level.region.height = end(whole.bottom(), before.height, size.height) - level.region.y;
  level.window = Rect::of((level.window.origin() + before.vec()) / reduction, level.window.size() / reduction);
  return level;
}

std::shared_ptr<const image::Pixels> LazyPicture::level(const image::Level& level, ThreadPool* pool) const {
  if (level.is_all_of(size)) return pixels();
  return cached_pixels(cache_->shown, level.key(digest), [&] {
    const int reduction = reduction_for(level);
    const std::shared_ptr<const image::Pixels> larger = decoded(reduction);
    return std::make_shared<const image::Pixels>(image::resize(larger->bitmap, in_reduced(level, reduction), pool),
                                                 larger->opaque);
  });
}

image::SharedPicture derived_picture(image::SharedPicture source, std::string_view recipe,
                                     std::function<image::Bitmap(const image::Pixels&)> change,
                                     std::shared_ptr<PixelCache> cache) {
  image::PictureInfo info = *source;
  info.digest = Hasher().add(source->digest).add(recipe).digest();
  info.has_alpha = true;
  info.max_reduction = 1;
  if (const image::Animation* animation = source->animation()) {
    return animated_picture(std::move(info), {source, &animation->timeline()},
                            [source, change = std::move(change)](std::int64_t frame) {
                              return image::Pixels(change(*source->animation()->frame(frame)->pixels()));
                            });
  }
  const auto decode = [source = std::move(source), change = std::move(change)](int /*reduction*/) {
    return image::Pixels(change(*source->pixels()));
  };
  return std::make_shared<const LazyPicture>(std::move(info), image::Orientation{}, decode, std::move(cache));
}

}  // namespace offstage::assets
