#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "image/animation.hpp"

namespace offstage::assets {

/// A picture with an `animation()`. Any thread may call `decode`. Its frames go into no cache, as there may be a great
/// many: each has its pixels for as long as someone holds it.
image::SharedPicture animated_picture(image::PictureInfo info, std::shared_ptr<const image::Timeline> timeline,
                                      std::function<image::Pixels(std::int64_t frame)> decode);

}  // namespace offstage::assets
