#include "assets/picture_tally.hpp"

#include <utility>

#include "base/error.hpp"
#include "base/limits.hpp"

namespace offstage::assets {

void PictureTally::count(const Digest& picture, std::int64_t pixels) {
  sum_ += pixels - std::exchange(pixels_[picture], pixels);
}

void PictureTally::admit(const Digest& picture, std::int64_t pixels) {
  constexpr std::int64_t decoded_at_once = std::int64_t{1} << 26;
  count(picture, pixels);
  if (may_put_off_ && sum_ > decoded_at_once) put_off_.insert(picture);
  check_worth_reading(picture);
}

void PictureTally::check_worth_reading(const Digest& picture) const {
  check_sum({});
  if (put_off_.contains(picture)) throw bad_input("it is not decoded until all the scene's pictures are measured");
}

void PictureTally::check_sum(const std::string& scene) const {
  if (sum_ <= limits::scene_picture_pixels) return;
  throw bad_input("the scene's pictures have {} pixels or more in all, over the limit of {}", sum_,
                  limits::scene_picture_pixels)
      .at({.file = scene});
}

void PictureTally::stop_putting_off() {
  may_put_off_ = false;
  put_off_.clear();
}

}  // namespace offstage::assets
