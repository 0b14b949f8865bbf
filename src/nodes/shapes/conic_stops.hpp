#pragma once

#include <vector>

#include "draw/paint.hpp"

namespace offstage::nodes {

using GradientStops = std::vector<draw::Gradient::Stop>;

/// A turn has nothing before 0 or after 1, so a conic gradient repeats what lies from its first stop to its last, as in
/// CSS. Too many repeats are bad input.
GradientStops spread_round_turn(const GradientStops& stops, draw::Gradient::Spread spread);

/// The same colours, met from 1 back to 0.
GradientStops reversed(GradientStops stops);

}  // namespace offstage::nodes
