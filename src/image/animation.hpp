#pragma once

#include <cstdint>
#include <vector>

#include "image/picture.hpp"

namespace offstage::image {

/// When each frame of an animated picture is shown.
struct Timeline {
  std::vector<double> starts{0};  ///< In seconds: each frame's, and then the end of the last.
  int plays = 0;                  ///< 0 is for ever.

  /// As in browsers, a frame that asks for a hundredth of a second or less is shown for a tenth.
  void add(double seconds);

  std::int64_t count() const { return std::ssize(starts) - 1; }
  double start_of(std::int64_t frame) const { return starts[static_cast<std::size_t>(frame)]; }
  double seconds_of(std::int64_t frame) const { return start_of(frame + 1) - start_of(frame); }
  /// It loops, whatever `plays` says.
  std::int64_t frame_at(double seconds) const;
};

/// The frames of a picture. Any thread may ask for any, and rising order is the quickest.
class Animation {
 public:
  Animation() = default;
  Animation(const Animation&) = delete;
  Animation& operator=(const Animation&) = delete;
  virtual ~Animation() = default;

  virtual const Timeline& timeline() const = 0;
  /// The whole picture as it is shown then. It is decoded when its pixels are asked for.
  virtual SharedPicture frame(std::int64_t index) const = 0;

  SharedPicture at(double seconds) const { return frame(timeline().frame_at(seconds)); }
};

}  // namespace offstage::image
