#include "nodes/shapes/conic_stops.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/limits.hpp"

namespace offstage::nodes {
namespace {

using GradientStop = draw::Gradient::Stop;

/// `before` and `after` lie on either side of `offset`.
GradientStop stop_between(const GradientStop& before, const GradientStop& after, double offset) {
  const double share = (offset - before.offset) / (after.offset - before.offset);
  const double first = before.color.alpha * (1 - share);
  const double second = after.color.alpha * share;
  if (first + second <= 0) return {offset, {}};
  const auto mixed = [&](double Color::* channel) {
    return (before.color.*channel * first + after.color.*channel * second) / (first + second);
  };
  return {offset, {mixed(&Color::red), mixed(&Color::green), mixed(&Color::blue), first + second}};
}

GradientStops cut_to_one_turn(const GradientStops& stops) {
  GradientStops cut;
  for (std::size_t i = 0; i < stops.size(); ++i) {
    for (const double end : {0.0, 1.0}) {
      if (i > 0 && stops[i - 1].offset < end && end < stops[i].offset)
        cut.push_back(stop_between(stops[i - 1], stops[i], end));
    }
    if (stops[i].offset >= 0 && stops[i].offset <= 1) cut.push_back(stops[i]);
  }
  return cut;
}

}  // namespace

GradientStops spread_round_turn(const GradientStops& stops, draw::Gradient::Spread spread) {
  using Spread = draw::Gradient::Spread;
  const double start = stops.front().offset;
  const double period = stops.back().offset - start;
  if (spread == Spread::clamp || period <= 0) return stops;
  const double first = std::floor(-start / period);
  const double end = std::ceil((1 - start) / period);
  if (const double count = (end - first) * static_cast<double>(stops.size()); count > limits::side) {
    throw bad_input("a conic gradient repeats to {:.15g} stops, over the limit of {}", count, limits::side);
  }

  GradientStops forwards = stops;
  for (GradientStop& stop : forwards) stop.offset = (stop.offset - start) / period;
  const GradientStops backwards = reversed(forwards);
  GradientStops repeated;
  for (auto round = static_cast<int>(first); round < end; ++round) {
    for (const GradientStop& stop : spread == Spread::mirror && round % 2 != 0 ? backwards : forwards)
      repeated.push_back({start + (round + stop.offset) * period, stop.color});
  }
  return cut_to_one_turn(repeated);
}

GradientStops reversed(GradientStops stops) {
  std::ranges::reverse(stops);
  for (GradientStop& stop : stops) stop.offset = 1 - stop.offset;
  return stops;
}

}  // namespace offstage::nodes
