#include "raster/polygons.hpp"

#include <utility>

#include "base/error.hpp"
#include "base/limits.hpp"

namespace offstage::raster {

void check_outline_points(std::size_t count) {
  if (count <= limits::outline_points) return;
  throw bad_input("the shape's outline needs {} points or more, over the limit of {}", count, limits::outline_points);
}

void Polygons::reset(const View& view) {
  to_mask_ = view.to_mask;
  window_ = view.mask;
  open_.clear();
  points_.clear();
  ends_.clear();
}

void Polygons::close() {
  if (open_.empty()) return;
  Rect box = Rect::of(open_[0], {});
  for (const Vec2 point : open_) box = box.including(point);
  if (box.left < window_.left) keep_side(&Vec2::x, window_.left, 1);
  if (box.right > window_.right) keep_side(&Vec2::x, window_.right, -1);
  if (box.top < window_.top) keep_side(&Vec2::y, window_.top, 1);
  if (box.bottom > window_.bottom) keep_side(&Vec2::y, window_.bottom, -1);

  if (open_.size() > 2) {
    points_.insert(points_.end(), open_.begin(), open_.end());
    ends_.push_back(points_.size());
  }
  open_.clear();
  check_outline_points(points_.size());
}

std::span<const Vec2> Polygons::operator[](std::size_t index) const {
  const std::size_t begin = index == 0 ? 0 : ends_[index - 1];
  return std::span(points_).subspan(begin, ends_[index] - begin);
}

/// One step of Sutherland and Hodgman's clipping, which keeps the winding number of every point that stays.
void Polygons::keep_side(double Vec2::* axis, double edge, double inwards) {
  if (open_.empty()) return;
  const auto depth = [&](Vec2 point) { return (point.*axis - edge) * inwards; };
  spare_.clear();
  Vec2 from = open_.back();
  for (const Vec2 to : open_) {
    if ((depth(from) < 0) != (depth(to) < 0)) {
      // Measuring from the nearer end loses the fewest digits.
      const auto [near, far] = std::abs(depth(from)) < std::abs(depth(to)) ? std::pair(from, to) : std::pair(to, from);
      Vec2 crossing = mix(near, far, depth(near) / (depth(near) - depth(far)));
      crossing.*axis = edge;
      spare_.push_back(crossing);
    }
    if (depth(to) >= 0) spare_.push_back(to);
    from = to;
  }
  std::swap(open_, spare_);
}

}  // namespace offstage::raster
