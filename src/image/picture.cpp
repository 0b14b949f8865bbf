#include "image/picture.hpp"

#include "image/alpha.hpp"

namespace offstage::image {
namespace {

class PictureInMemory final : public Picture {
 public:
  PictureInMemory(std::shared_ptr<const Pixels> pixels, const Digest& own)
      : Picture({pixels->bitmap.size(), own, !pixels->opaque}), pixels_(std::move(pixels)) {}

  std::shared_ptr<const Pixels> pixels() const override { return pixels_; }

 private:
  std::shared_ptr<const Pixels> pixels_;
};

}  // namespace

Pixels::Pixels(Bitmap own) : bitmap(std::move(own)), opaque(is_opaque(bitmap.pixels())) {}

std::shared_ptr<const Pixels> Picture::level(const Level& level, ThreadPool* pool) const {
  std::shared_ptr<const Pixels> whole = pixels();
  if (level.is_all_of(size)) return whole;
  return std::make_shared<const Pixels>(resize(whole->bitmap, level, pool), whole->opaque);
}

SharedPicture picture_of(Bitmap bitmap, const Digest& digest) {
  return std::make_shared<const PictureInMemory>(std::make_shared<const Pixels>(std::move(bitmap)), digest);
}

SharedPicture picture_of(Bitmap bitmap) {
  const Digest content = Digest::of(raw_bytes(bitmap.pixels()));
  const Digest digest = Hasher().add(content).add(bitmap.width()).digest();
  return picture_of(std::move(bitmap), digest);
}

}  // namespace offstage::image
