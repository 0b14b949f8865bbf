#include "image/color/color_space.hpp"

#include <algorithm>
#include <cmath>

#include "base/math.hpp"

namespace offstage::image {
namespace {

/// ITU-R BT.2408 puts paper white at 203 of PQ's 10,000 nits.
double pq_light(double sample) {
  const double root = math::pow(sample, 1 / 78.84375);
  return 10'000.0 / 203 *
         math::pow(std::max(root - 0.8359375, 0.0) / (18.8515625 - 18.6875 * root), 1 / 0.1593017578125);
}

/// On a display of 1,000 nits, whose system gamma is 1.2.
double hlg_light(double sample) {
  const double scene =
      sample <= 0.5 ? sample * sample / 3 : (math::exp((sample - 0.55991073) / 0.17883277) + 0.28466892) / 12;
  return 1'000.0 / 203 * math::pow(scene, 1.2);
}

std::optional<Primaries> coded_primaries(int number) {
  constexpr Vec2 illuminant_c{0.310, 0.316};
  switch (number) {
    case 1: return srgb_primaries;
    case 4: return Primaries{illuminant_c, {0.67, 0.33}, {0.21, 0.71}, {0.14, 0.08}};
    case 5: return Primaries{d65_white, {0.64, 0.33}, {0.29, 0.60}, {0.15, 0.06}};
    case 6:
    case 7: return Primaries{d65_white, {0.630, 0.340}, {0.310, 0.595}, {0.155, 0.070}};
    case 8: return Primaries{illuminant_c, {0.681, 0.319}, {0.243, 0.692}, {0.145, 0.049}};
    case 9: return Primaries{d65_white, {0.708, 0.292}, {0.170, 0.797}, {0.131, 0.046}};
    case 11: return Primaries{{0.314, 0.351}, {0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}};
    case 12: return Primaries{d65_white, {0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}};
    case 22: return Primaries{d65_white, {0.630, 0.340}, {0.295, 0.605}, {0.155, 0.077}};
    default: return std::nullopt;
  }
}

std::optional<Transfer> coded_transfer(int number) {
  using enum Transfer::Curve;
  switch (number) {
    // These name a video camera's curve, which is shown through that of ITU-R BT.1886.
    case 1:
    case 6:
    case 7:
    case 14:
    case 15: return Transfer{power, 2.4};
    case 4: return Transfer{power, 2.2};
    case 5: return Transfer{power, 2.8};
    case 8: return Transfer{power, 1};
    case 13: return Transfer{srgb};
    case 16: return Transfer{pq};
    case 18: return Transfer{hlg};
    default: return std::nullopt;
  }
}

}  // namespace

double Transfer::light_of(double sample) const {
  if (is_narrow) sample = std::clamp((255 * sample - 16) / 219, 0.0, 1.0);
  if (curve == Curve::power) return math::pow(sample, gamma);
  if (curve == Curve::srgb) return sample <= 0.04045 ? sample / 12.92 : math::pow((sample + 0.055) / 1.055, 2.4);
  return std::min(curve == Curve::pq ? pq_light(sample) : hlg_light(sample), 1.0);
}

std::optional<RgbSpace> coded_rgb_space(int primaries, int transfer) {
  const std::optional<Primaries> known_primaries = coded_primaries(primaries);
  const std::optional<Transfer> known_transfer = coded_transfer(transfer);
  if (!known_primaries || !known_transfer) return std::nullopt;
  return RgbSpace{*known_primaries, *known_transfer};
}

}  // namespace offstage::image
