#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string_view>

#include "assets/cache.hpp"
#include "image/orientation.hpp"
#include "image/picture.hpp"

namespace offstage::assets {

/// A picture that is decoded when it is shown, and no larger than it is shown. Its pixels lie in a shared cache.
class LazyPicture final : public image::Picture {
 public:
  /// Gives upright pixels, each of which stands for `reduction` along a side.
  using Decoder = std::function<image::Pixels(int reduction)>;

  /// `orientation` is the file's, which says where a reduced picture's partial last row and column come to lie.
  LazyPicture(image::PictureInfo info, image::Orientation orientation, Decoder decode,
              std::shared_ptr<PixelCache> cache);

  std::shared_ptr<const image::Pixels> pixels() const override { return decoded(1); }
  std::shared_ptr<const image::Pixels> level(const image::Level& level, ThreadPool* pool) const override;

 private:
  std::shared_ptr<const image::Pixels> decoded(int reduction) const;
  int reduction_for(const image::Level& level) const;
  image::Level in_reduced(image::Level level, int reduction) const;

  image::Orientation orientation_;
  Decoder decode_;
  std::shared_ptr<PixelCache> cache_;

  mutable std::mutex mutex_;            ///< Guards what follows.
  mutable int reductions_decoded_ = 0;  ///< Powers of two, joined as bits.
  /// What had to be decoded twice, as the cache is too small for the scene. It stays for as long as the picture does.
  mutable std::vector<std::shared_ptr<const image::Pixels>> held_;
};

/// What `change` makes of the whole of `source`, once it is shown. `recipe` names the change.
image::SharedPicture derived_picture(image::SharedPicture source, std::string_view recipe,
                                     std::function<image::Bitmap(const image::Pixels&)> change,
                                     std::shared_ptr<PixelCache> cache);

}  // namespace offstage::assets
