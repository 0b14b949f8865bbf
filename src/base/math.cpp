#include "base/math.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numbers>

// Each function brings its argument near zero, and sums a Taylor series there.
namespace offstage::math {
namespace {

using std::numbers::pi;
constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

constexpr double factorial(int n) { return n <= 1 ? 1 : n * factorial(n - 1); }
constexpr double minus_one_to(int n) { return n % 2 == 0 ? 1 : -1; }

template <std::size_t count>
constexpr std::array<double, count> coefficients(double (*of_power)(int)) {
  std::array<double, count> all{};
  for (std::size_t power = 0; power < count; ++power) all[power] = of_power(static_cast<int>(power));
  return all;
}

/// Horner's rule on pairs of terms, which halves the chain of operations that wait for each other.
template <std::size_t count>
inline double polynomial(const std::array<double, count>& terms, double x) {
  static_assert(count % 2 == 0);
  double sum = terms[count - 2] + terms[count - 1] * x;
#pragma GCC unroll 8
  for (std::size_t i = count - 2; i > 0; i -= 2) sum = sum * (x * x) + (terms[i - 2] + terms[i - 1] * x);
  return sum;
}

/// For numbers below 2^51. On plain x86-64, std::round is a call.
double nearest_whole(double x) { return x + 0x1.8p52 - 0x1.8p52; }

/// An angle as whole quarter turns and at most an eighth of a turn.
struct ReducedAngle {
  int quarters;
  double rest;
};

ReducedAngle reduced(double angle) {
  if (!std::isfinite(angle)) return {0, not_a_number};
  if (std::abs(angle) > 1e6) angle = std::remainder(angle, 2 * pi);
  // π/2 in three parts, of which two are short enough to multiply exactly.
  constexpr std::array quarter{0x1.921fb544p0, 0x1.0b4611a6p-34, 0x1.3198a2e037073p-69};
  const double quarters = nearest_whole(angle * (2 / pi));
  return {static_cast<int>(quarters), angle - quarters * quarter[0] - quarters * quarter[1] - quarters * quarter[2]};
}

double sin_near_zero(double x) {
  static constexpr auto terms = coefficients<8>([](int n) { return minus_one_to(n) / factorial(2 * n + 3); });
  return x - x * (x * x) * polynomial(terms, x * x);
}

double cos_near_zero(double x) {
  static constexpr auto terms = coefficients<8>([](int n) { return minus_one_to(n) / factorial(2 * n + 2); });
  return 1 - x * x * polynomial(terms, x * x);
}

double sin_after(int quarters, double rest) {
  const double value = (quarters & 1) == 0 ? sin_near_zero(rest) : cos_near_zero(rest);
  return (quarters & 2) == 0 ? value : -value;
}

/// From 0 to 1.
double atan_of_slope(double slope) {
  static constexpr std::array at_quarters{0.0, 0x1.f5b75f92c80ddp-3, 0x1.dac670561bb4fp-2, 0x1.4978fa3269ee1p-1,
                                          pi / 4};
  static constexpr auto terms = coefficients<8>([](int n) { return minus_one_to(n) / (2 * n + 3); });
  const double quarters = nearest_whole(4 * slope);
  const double x = (slope - quarters / 4) / (1 + slope * (quarters / 4));
  return at_quarters[static_cast<int>(quarters)] + (x - x * (x * x) * polynomial(terms, x * x));
}

/// ln 2 in two parts, of which the first is short enough to multiply exactly.
constexpr std::array ln2_parts{0x1.62e42feep-1, 0x1.a39ef35793c76p-33};
/// Past this power of two, either way, every double is infinite or zero.
constexpr double max_twos = 1100;

double two_to(int power) { return std::bit_cast<double>(static_cast<std::uint64_t>(power + 1023) << 52U); }

/// 2^twos × e^rest, where `twos` is whole and `rest` at most ln 2 / 2.
double scaled_exp(double twos, double rest) {
  static constexpr auto terms = coefficients<12>([](int n) { return 1 / factorial(n + 2); });
  const auto power = static_cast<int>(twos);
  return (1 + (rest + rest * rest * polynomial(terms, rest))) * two_to(power / 2) * two_to(power - power / 2);
}

/// The number 2^twos × e^rest.
struct Logarithm {
  double twos;
  double rest;
};

Logarithm logarithm_of(double x) {
  if (x == 0) return {0, -infinity};
  if (x < 0 || !std::isfinite(x)) return {0, x > 0 ? x : not_a_number};
  const bool is_subnormal = x < std::numeric_limits<double>::min();
  const auto bits = std::bit_cast<std::int64_t>(is_subnormal ? x * 0x1p54 : x);
  const std::int64_t twos = (bits - std::bit_cast<std::int64_t>(std::numbers::sqrt2 / 2)) >> 52;
  const double excess = std::bit_cast<double>(bits - (twos << 52)) - 1;
  // ln(1 + excess) = 2 artanh s, whose first term, 2s, is excess × (1 - s).
  static constexpr auto terms = coefficients<10>([](int n) { return 2.0 / (2 * n + 3); });
  const double s = excess / (2 + excess);
  return {static_cast<double>(twos - (is_subnormal ? 54 : 0)),
          excess - s * (excess - s * s * polynomial(terms, s * s))};
}

/// Exact wherever the result fits a double.
double whole_power(double base, int exponent) {
  double product = 1;
  for (; exponent > 0; exponent /= 2) {
    if (exponent % 2 == 1) product *= base;
    base *= base;
  }
  return product;
}

}  // namespace

SinCos sin_cos(double angle) {
  const auto [quarters, rest] = reduced(angle);
  const SinCos near{sin_near_zero(rest), cos_near_zero(rest)};
  const SinCos turned = (quarters & 1) == 0 ? near : SinCos{near.cos, -near.sin};
  return (quarters & 2) == 0 ? turned : SinCos{-turned.sin, -turned.cos};
}

double sin(double angle) {
  const auto [quarters, rest] = reduced(angle);
  return sin_after(quarters, rest);
}

double cos(double angle) {
  const auto [quarters, rest] = reduced(angle);
  return sin_after(quarters + 1, rest);
}

double tan(double angle) {
  const SinCos both = sin_cos(angle);
  return both.sin / both.cos;
}

double asin(double x) { return atan2(x, std::sqrt((1 - x) * (1 + x))); }

double atan2(double y, double x) {
  if (std::isunordered(x, y)) return not_a_number;
  const double across = std::abs(x);
  const double up = std::abs(y);
  // Two zeros, or two infinities, have no quotient.
  const double slope = up == 0 ? 0 : up == across ? 1 : std::min(up, across) / std::max(up, across);
  const double acute = up > across ? pi / 2 - atan_of_slope(slope) : atan_of_slope(slope);
  return std::copysign(std::signbit(x) ? pi - acute : acute, y);
}

double exp(double x) {
  if (std::isnan(x)) return x;
  if (std::abs(x) > max_twos * std::numbers::ln2) return x > 0 ? infinity : 0;
  const double twos = nearest_whole(x * std::numbers::log2e);
  return scaled_exp(twos, x - twos * ln2_parts[0] - twos * ln2_parts[1]);
}

double exp2(double x) {
  if (std::isnan(x)) return x;
  if (std::abs(x) > max_twos) return x > 0 ? infinity : 0;
  const double twos = nearest_whole(x);
  return scaled_exp(twos, (x - twos) * std::numbers::ln2);
}

double log(double x) {
  const auto [twos, rest] = logarithm_of(x);
  return twos * ln2_parts[0] + (rest + twos * ln2_parts[1]);
}

double log2(double x) {
  const auto [twos, rest] = logarithm_of(x);
  return twos + rest * std::numbers::log2e;
}

double pow(double base, double exponent) {
  constexpr double max_multiplied = 64;
  if (exponent >= 0 && exponent <= max_multiplied && exponent == nearest_whole(exponent)) {
    return whole_power(base, static_cast<int>(exponent));
  }
  if (base == 1) return 1;
  if (!std::signbit(base)) return exp2(exponent * log2(base));
  if (exponent != std::floor(exponent) && base != 0 && std::isfinite(base)) return not_a_number;
  const double size = base == -1 ? 1 : exp2(exponent * log2(-base));
  return std::abs(std::fmod(exponent, 2)) == 1 ? -size : size;
}

double hypot(double x, double y) {
  if (std::isinf(x) || std::isinf(y)) return infinity;
  const double larger = std::max(std::abs(x), std::abs(y));
  const double scale = larger > 0x1p500 ? 0x1p-600 : larger < 0x1p-500 ? 0x1p600 : 1;
  x *= scale;
  y *= scale;
  return std::sqrt(x * x + y * y) / scale;
}

double erf(double x) {
  if (std::abs(x) > 6) return std::copysign(1.0, x);
  // The terms of this series all have one sign, so none cancels another.
  double sum = x;
  double term = x;
  for (int odd = 3; std::abs(term) > 0x1p-54 * std::abs(sum); odd += 2) {
    term *= 2 * x * x / odd;
    sum += term;
  }
  return std::clamp(2 * std::numbers::inv_sqrtpi * exp(-x * x) * sum, -1.0, 1.0);
}

}  // namespace offstage::math
