#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "base/digest.hpp"

namespace offstage::assets {

/// Adds up the pictures of one scene, each once. At first it lets only a little be decoded, and puts off the rest once
/// their headers are read. So a scene that is over the limit is refused before it has taken much memory.
class PictureTally {
 public:
  /// For a picture that exists already, or that is made only when it is drawn.
  void count(const Digest& picture, std::int64_t pixels);
  /// For one that is about to be decoded. It is bad input if it must wait, or is over the limit.
  void admit(const Digest& picture, std::int64_t pixels);
  /// Bad input if reading the picture's file would be in vain.
  void check_worth_reading(const Digest& picture) const;
  /// Bad input in the file `scene` if the sum is over the limit.
  void check_sum(const std::string& scene) const;

  bool has_put_off() const { return !put_off_.empty(); }
  void stop_putting_off();

 private:
  std::unordered_map<Digest, std::int64_t> pixels_;
  std::int64_t sum_ = 0;
  std::unordered_set<Digest> put_off_;
  bool may_put_off_ = true;
};

}  // namespace offstage::assets
