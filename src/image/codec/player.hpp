#pragma once

#include <cstdint>
#include <map>
#include <mutex>

#include "base/bytes.hpp"
#include "image/codec/decode_options.hpp"
#include "image/codec/stored_picture.hpp"

namespace offstage::image {

/// Puts the frames of an animated file together, for any number of threads. Going forward costs the frames that are
/// passed, and going back about as many.
class Player {
 public:
  /// The file must have a reel.
  Player(Bytes file, const DecodeOptions& options);

  /// The whole picture as that frame leaves it.
  StoredPicture frame(std::int64_t index);

 private:
  /// The picture while one frame is shown.
  struct Moment {
    std::int64_t index = -1;
    StraightBitmap canvas;
    StraightBitmap covered;  ///< What the frame lies over, if that is to be restored.

    Moment copy() const { return {index, canvas.copy(), covered.copy()}; }
  };

  const Moment& go_to(std::int64_t index);
  void dispose_of_frame();
  void draw_frame(std::int64_t index);

  Bytes file_;
  StoredPicture header_;

  std::mutex mutex_;  ///< Guards what follows.
  Moment now_;
  bool goes_back_ = false;
  /// Once a caller has gone back: the latest frame for each count of zero bits at the end of its number. So there are
  /// few, and one of them is no further behind a frame than a few times that frame's distance from now.
  std::map<int, Moment> trail_;
};

}  // namespace offstage::image
