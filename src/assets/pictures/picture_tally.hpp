#pragma once

#include <cstdint>
#include <string>
#include <unordered_set>
#include <vector>

#include "base/digest.hpp"
#include "image/picture.hpp"

namespace offstage::assets {

/// Adds up the pictures of one scene, each once, before any is decoded.
class PictureTally {
 public:
  /// `name` tells it from the scene's other pictures. False if it is counted already.
  bool count(const Digest& name, const image::SharedPicture& picture);
  /// For a picture that is made of others when it is drawn.
  void count(const Digest& name, std::int64_t pixels);
  /// Bad input in the file `scene` if the sum is over the limit.
  void check_sum(const std::string& scene) const;

  const std::vector<image::SharedPicture>& pictures() const { return pictures_; }

 private:
  std::unordered_set<Digest> counted_;
  std::vector<image::SharedPicture> pictures_;
  std::int64_t sum_ = 0;
};

}  // namespace offstage::assets
