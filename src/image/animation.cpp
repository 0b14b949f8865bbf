#include "image/animation.hpp"

#include <algorithm>
#include <cmath>

namespace offstage::image {

void Timeline::add(double seconds) { starts.push_back(starts.back() + (seconds <= 0.01 ? 0.1 : seconds)); }

std::int64_t Timeline::frame_at(double seconds) const {
  // A time on the edge between two frames is the later one's, however the sums were rounded.
  constexpr double rounding = 1e-7;
  const double plays_done = (seconds + rounding) / starts.back();
  const double within = (plays_done - std::floor(plays_done)) * starts.back();
  return std::upper_bound(starts.begin() + 1, starts.end() - 1, within) - starts.begin() - 1;
}

}  // namespace offstage::image
