#include "raster/dash.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

#include "base/error.hpp"
#include "base/limits.hpp"

namespace offstage::raster {
namespace {

/// Cuts pieces from a track, each further along than the last.
class Cutter {
 public:
  explicit Cutter(const Contour& contour) : stations_(contour.stations) {}

  /// A corner at either end is left out.
  void cut(double from, double to, Contour& piece) {
    piece.stations.clear();
    while (next_ + 1 < stations_.size() && stations_[next_].distance <= from) ++next_;
    piece.stations.push_back(station_at(from));
    while (next_ + 1 < stations_.size() && stations_[next_].distance < to) piece.stations.push_back(stations_[next_++]);
    piece.stations.push_back(station_at(to));
  }

 private:
  Station station_at(double distance) const {
    const Station& before = stations_[next_ - 1];
    const Station& after = stations_[next_];
    if (distance >= after.distance) return after;
    const double share = (distance - before.distance) / (after.distance - before.distance);
    const Vec2 heading = mix(before.heading, after.heading, share);
    return {mix(before.point, after.point, share), length(heading) > 0 ? heading / length(heading) : after.heading,
            distance, after.step};
  }

  std::span<const Station> stations_;
  std::size_t next_ = 1;
};

void dash_contour(const Contour& contour, std::span<const double> pattern,
                  const std::function<void(const Contour&)>& draw) {
  const double total = contour.stations.back().distance;
  if (pattern[0] >= total) {
    draw(contour);
    return;
  }
  Cutter cutter(contour);
  Contour dash;
  std::optional<Contour> first;  // Held back on a closed track, where the last dash may run on into it.
  double from = 0;
  for (std::size_t i = 0; from < total; i += 2) {
    const double to = from + pattern[i % pattern.size()];
    cutter.cut(from, std::min(to, total), dash);
    if (first && to >= total) {
      if (contour.stations.back().step == Step::corner) dash.stations.push_back(contour.stations.back());
      dash.stations.insert(dash.stations.end(), first->stations.begin() + 1, first->stations.end());
      first.reset();
    }
    if (i == 0 && contour.closed) {
      first = dash;
    } else {
      draw(dash);
    }
    from = to + pattern[(i + 1) % pattern.size()];
  }
  if (first) draw(*first);
}

}  // namespace

void for_each_dash(std::span<const Contour> contours, std::span<const double> pattern,
                   const std::function<void(const Contour&)>& draw) {
  for (const double part : pattern) {
    if (part < 0 || !std::isfinite(part)) throw bad_input("a dash or gap cannot have the length {}", part);
  }
  const double period = std::accumulate(pattern.begin(), pattern.end(), 0.0);
  if (period == 0) {
    for (const Contour& contour : contours) draw(contour);
    return;
  }

  double count = 0;
  for (const Contour& contour : contours) {
    count += std::ceil(contour.stations.back().distance / period) * static_cast<double>(pattern.size()) / 2;
  }
  if (count > limits::dashes) {
    throw bad_input("the stroke has {:.15g} dashes, over the limit of {:.0f}", std::ceil(count), limits::dashes);
  }
  for (const Contour& contour : contours) dash_contour(contour, pattern, draw);
}

}  // namespace offstage::raster
