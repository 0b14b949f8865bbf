#include "assets/pictures/picture_tally.hpp"

#include "base/error.hpp"
#include "base/limits.hpp"

namespace offstage::assets {

bool PictureTally::count(const Digest& name, const image::SharedPicture& picture) {
  // A large scene shows its photos small, and so they are decoded small.
  constexpr int share_of_reducible = 16;
  if (counted_.contains(name)) return false;
  pictures_.push_back(picture);
  count(name, picture->size.area() / (picture->max_reduction > 1 ? share_of_reducible : 1));
  return true;
}

void PictureTally::count(const Digest& name, std::int64_t pixels) {
  if (counted_.insert(name).second) sum_ += pixels;
}

void PictureTally::check_sum(const std::string& scene) const {
  if (sum_ <= limits::scene_picture_pixels) return;
  throw bad_input("the scene's pictures have {} pixels in all, over the limit of {}", sum_,
                  limits::scene_picture_pixels)
      .at({.file = scene});
}

}  // namespace offstage::assets
