#include "assets/pictures/animated_picture.hpp"

#include <mutex>
#include <utility>

namespace offstage::assets {
namespace {

using SharedFrameDecoder = std::shared_ptr<const std::function<image::Pixels(std::int64_t)>>;

class FramePicture : public image::Picture {
 public:
  FramePicture(image::PictureInfo info, SharedFrameDecoder decode, std::int64_t index)
      : Picture(std::move(info)), decode_(std::move(decode)), index_(index) {
    if (index > 0) digest = Hasher().add(digest).add(index).digest();
  }

  std::shared_ptr<const image::Pixels> pixels() const override {
    const std::lock_guard lock(mutex_);
    if (!pixels_) pixels_ = std::make_shared<const image::Pixels>((*decode_)(index_));
    return pixels_;
  }

 protected:
  const SharedFrameDecoder& decoder() const { return decode_; }

 private:
  SharedFrameDecoder decode_;
  std::int64_t index_;
  mutable std::mutex mutex_;  ///< Guards what follows.
  mutable std::shared_ptr<const image::Pixels> pixels_;
};

class AnimatedPicture final : public FramePicture, public image::Animation {
 public:
  AnimatedPicture(image::PictureInfo info, std::shared_ptr<const image::Timeline> timeline, SharedFrameDecoder decode)
      : FramePicture(std::move(info), std::move(decode), 0), timeline_(std::move(timeline)) {}

  const image::Animation* animation() const override { return this; }
  const image::Timeline& timeline() const override { return *timeline_; }
  image::SharedPicture frame(std::int64_t index) const override {
    return std::make_shared<const FramePicture>(static_cast<const image::PictureInfo&>(*this), decoder(), index);
  }

 private:
  std::shared_ptr<const image::Timeline> timeline_;
};

}  // namespace

image::SharedPicture animated_picture(image::PictureInfo info, std::shared_ptr<const image::Timeline> timeline,
                                      std::function<image::Pixels(std::int64_t frame)> decode) {
  return std::make_shared<const AnimatedPicture>(std::move(info), std::move(timeline),
                                                 std::make_shared<SharedFrameDecoder::element_type>(std::move(decode)));
}

}  // namespace offstage::assets
