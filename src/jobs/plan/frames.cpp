#include "jobs/plan/frames.hpp"

#include <cmath>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/overloaded.hpp"

namespace offstage::jobs {
namespace {

std::int64_t frame_at(double seconds, double fps) {
  const double frame = std::round(seconds * fps);
  if (frame > static_cast<double>(limits::frame)) {
    throw bad_input("{} seconds at {} frames a second is frame {}, over the limit of {}", seconds, fps, frame,
                    limits::frame);
  }
  return static_cast<std::int64_t>(frame);
}

}  // namespace

FrameRange chosen_frames(const FrameChoice& choice, double fps, std::int64_t frame_count, double usual_seconds) {
  const auto usual = [&](UsualFrame) { return FrameRange::only(frame_at(usual_seconds, fps)); };
  const auto spread = [&](FrameSpread even) {
    return usual_seconds > 0 ? usual({}) : FrameRange{0, frame_count, (frame_count - 1) / even.max + 1};
  };
  return std::visit(Overloaded{[](FrameRange range) { return range; },
                               [&](NearestFrame time) { return FrameRange::only(frame_at(time.seconds, fps)); },
                               [&](AllFrames) { return FrameRange{0, frame_count}; }, usual, spread},
                    choice);
}

}  // namespace offstage::jobs
