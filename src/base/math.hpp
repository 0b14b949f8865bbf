#pragma once

/// In place of libm's inexact functions, whose last bit follows the CPU and the version of glibc. These use only
/// arithmetic that IEEE 754 defines to the bit, as it does std::sqrt, floor, round, fmod, remainder and ldexp. Pictures
/// that users have stored depend on their bits.
///
/// Each is within a few units of the last place, and treats infinities and NaN as libm does. Angles are in radians.
namespace offstage::math {

struct SinCos {
  double sin;
  double cos;
};

/// Past a million radians, these are right for an angle that rounds to the given one.
SinCos sin_cos(double angle);
double sin(double angle);
double cos(double angle);
double tan(double angle);

double asin(double x);
double atan2(double y, double x);

double exp(double x);
double exp2(double x);
double log(double x);
double log2(double x);
/// The error grows with the exponent and with the result's logarithm, to 2 parts in 10^13.
double pow(double base, double exponent);

/// No square overflows or underflows.
double hypot(double x, double y);
double erf(double x);

}  // namespace offstage::math
