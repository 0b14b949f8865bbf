#pragma once

#include <array>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <tuple>

#include "assets/atlas.hpp"

namespace offstage::assets {

/// How a picture is held in fewer bits.
struct Reduction {
  std::array<int, 4> bits{8, 8, 8, 8};  ///< Of red, green, blue and alpha.
  bool dither = false;

  bool changes_nothing() const { return bits == Reduction{}.bits; }

  friend auto operator<=>(const Reduction&, const Reduction&) = default;
};

/// `picture` in fewer bits.
image::SharedPicture reduced_picture(const Library& library, image::SharedPicture picture, const Reduction& reduction);

/// Makes an atlas's frames into upright, untrimmed pictures of their own, so that how they were packed cannot show.
/// Any number of threads may use it.
class FrameCache {
 public:
  /// Bytes of pictures that are kept though nothing else holds them.
  static constexpr std::size_t capacity = std::size_t{32} << 20U;

  /// `frame` lies in `sheet`.
  std::shared_ptr<const image::Picture> picture(const image::Picture& sheet, const AtlasFrame& frame,
                                                const Reduction& reduction);

 private:
  using Key = std::tuple<const AtlasFrame*, Digest, Reduction>;

  std::mutex mutex_;
  std::map<Key, std::weak_ptr<const image::Picture>> made_;
  std::deque<std::shared_ptr<const image::Picture>> newest_;
  std::size_t held_ = 0;
};

}  // namespace offstage::assets
