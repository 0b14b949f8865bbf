#include "raster/dash.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <optional>

#include "base/error.hpp"
#include "base/limits.hpp"

namespace offstage::raster {
namespace {

/// Cuts pieces from a contour, each further along than the last.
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

/// Lengths along one contour.
struct Stretch {
  double from;
  double to;
};

/// `start` is where the pattern begins, which is not after the contour's own start.
void dash_contour(const Contour& contour, Stretch kept, std::span<const double> pattern, double start,
                  const std::function<void(const Contour&)>& draw) {
  const double total = contour.stations.back().distance;
  if (kept.from <= 0 && kept.to >= total && start + pattern[0] >= total) return draw(contour);
  Cutter cutter(contour);
  Contour dash;
  std::optional<Contour> first;  // Held back on a closed contour, where the last dash may run on into it.
  double from = start;
  for (std::size_t i = 0; from < kept.to; i += 2) {
    const double to = from + pattern[i % pattern.size()];
    const Stretch shown{std::max(from, kept.from), std::min(to, kept.to)};
    const bool is_dot = from == to && from >= kept.from;
    from = to + pattern[(i + 1) % pattern.size()];
    if (shown.from >= shown.to && !is_dot) continue;
    cutter.cut(shown.from, shown.to, dash);
    if (first && shown.to >= total) {
      if (contour.stations.back().step == Step::corner) dash.stations.push_back(contour.stations.back());
      dash.stations.insert(dash.stations.end(), first->stations.begin() + 1, first->stations.end());
      first.reset();
    }
    if (shown.from <= 0 && contour.closed && !first) {
      first = dash;
    } else {
      draw(dash);
    }
  }
  if (first) draw(*first);
}

}  // namespace

void for_each_dash(std::span<const Contour> contours, const Pen& pen, const std::function<void(const Contour&)>& draw) {
  std::span<const double> pattern = pen.dash;
  for (const double part : pattern) {
    if (part < 0 || !std::isfinite(part)) throw bad_input("a dash or gap cannot have the length {}", part);
  }
  const double period = std::accumulate(pattern.begin(), pattern.end(), 0.0);
  if (period == 0 && pen.trim_from <= 0 && pen.trim_to >= 1) {
    for (const Contour& contour : contours) draw(contour);
    return;
  }

  double count = 0;
  double length = 0;
  for (const Contour& contour : contours) {
    length += contour.stations.back().distance;
    if (period > 0)
      count += std::ceil(contour.stations.back().distance / period) * static_cast<double>(pattern.size()) / 2;
  }
  if (count > limits::dashes) {
    throw bad_input("the stroke has {:.15g} dashes, over the limit of {:.0f}", std::ceil(count), limits::dashes);
  }
  const std::array solid{length, length};
  // An odd number of lengths comes round only after two periods.
  const double cycles = period > 0 ? pen.dash_offset / (2 * period) : 0;
  const double start = (std::floor(cycles) - cycles) * 2 * period;
  if (period == 0) pattern = solid;
  double before = 0;
  for (const Contour& contour : contours) {
    const double own = contour.stations.back().distance;
    const Stretch kept{std::max(pen.trim_from * length - before, 0.0),
                       pen.trim_to >= 1 ? own : std::min(pen.trim_to * length - before, own)};
    if (kept.from < kept.to || (own == 0 && kept.from == kept.to && pen.trim_from < pen.trim_to)) {
      dash_contour(contour, kept, pattern, own > 0 ? start : 0, draw);
    }
    before += own;
  }
}

}  // namespace offstage::raster
