#include "base/math.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

#include "base/random.hpp"

namespace offstage {
namespace {

using Wide = long double;
using Limits = std::numeric_limits<double>;

/// Functions of one argument ignore `y`.
struct MathCase {
  const char* name;
  double (*ours)(double x, double y);
  Wide (*libm)(Wide x, Wide y);
  double from, to;
  double max_ulps;
};

#define OF_X(name) #name, [](double x, double) { return math::name(x); }, [](Wide x, Wide) { return std::name(x); }
#define OF_X_AND_Y(name) #name, math::name, [](Wide x, Wide y) { return std::name(x, y); }

const std::array<MathCase, 18> math_cases{{{OF_X(sin), -7, 7, 3},
                                           {OF_X(sin), -1e6, 1e6, 3},
                                           {OF_X(cos), -7, 7, 3},
                                           {OF_X(cos), -1e6, 1e6, 3},
                                           {OF_X(tan), -7, 7, 5},
                                           {OF_X(asin), -1, 1, 4},
                                           {OF_X_AND_Y(atan2), -10, 10, 3},
                                           {OF_X(exp), -2, 2, 2},
                                           {OF_X(exp), -745, 709, 2},
                                           {OF_X(exp2), -1074, 1023, 2},
                                           {OF_X(log), 0, 4, 2},
                                           {OF_X(log), 0, 1e-310, 2},
                                           {OF_X(log2), 0, 4, 3},
                                           {OF_X(log2), 0, 1e300, 2},
                                           {OF_X_AND_Y(pow), 0, 3, 40},
                                           {OF_X_AND_Y(pow), 0, 140, 1500},
                                           {OF_X_AND_Y(hypot), -1e300, 1e300, 2},
                                           {OF_X(erf), -7, 7, 40}}};

template <class Visit>
void for_each_sample(const MathCase& each, const Visit& visit) {
  for (int i = 0; i < 20'000; ++i) {
    const auto sample = [&](int axis) {
      return each.from + (each.to - each.from) * Seed().with(i).with(axis).uniform();
    };
    visit(sample(0), sample(1));
  }
}

double ulps_between(double ours, Wide exact) {
  const double size = std::abs(static_cast<double>(exact));
  return static_cast<double>(std::abs(ours - exact) / (size - std::nextafter(size, -1.0)));
}

TEST(Math, IsWithinAFewUlpsOfLibmInLongDouble) {
  for (const MathCase& each : math_cases) {
    int misses = 0;
    for_each_sample(each, [&](double x, double y) {
      misses += ulps_between(each.ours(x, y), each.libm(x, y)) <= each.max_ulps ? 0 : 1;
    });
    EXPECT_EQ(misses, 0) << each.name << " from " << each.from << " to " << each.to;
  }
}

TEST(Math, TreatsTheEndsOfTheRangeAsLibmDoes) {
  const std::array ends{
      0.0, 0.5, 1.0, 2.0, 3.0, 65.0, 2001.0, 1e-200, Limits::denorm_min(), HUGE_VAL, Limits::quiet_NaN()};
  const auto check = [](const MathCase& each, double x, double y) {
    const auto expected = static_cast<double>(each.libm(x, y));
    const double ours = each.ours(x, y);
    const bool agrees =
        std::isnan(expected) ? std::isnan(ours) : ours == expected || ulps_between(ours, expected) < 1500;
    EXPECT_TRUE(agrees) << each.name << "(" << x << ", " << y << ") is " << ours << ", not " << expected;
  };
  for (const MathCase& each : math_cases) {
    for (const double x : ends) {
      for (const double y : ends) {
        for (const int signs : {0, 1, 2, 3}) check(each, signs % 2 == 0 ? x : -x, signs < 2 ? y : -y);
      }
    }
  }
}

TEST(Math, IsExactWhereUsersWouldNotice) {
  EXPECT_EQ(math::cos(0), 1);
  EXPECT_EQ(math::sin(std::numbers::pi / 2), 1);
  EXPECT_EQ(math::atan2(2, 2) * 180 / std::numbers::pi, 45);
  EXPECT_EQ(math::atan2(2, 0) * 180 / std::numbers::pi, 90);
  EXPECT_EQ(math::exp(0), 1);
  EXPECT_EQ(math::exp2(-10), 1.0 / 1024);
  EXPECT_EQ(math::log2(1024), 10);
  EXPECT_EQ(math::pow(-3, 5), -243);
  EXPECT_EQ(math::pow(0.25, 0.5), 0.5);
  EXPECT_EQ(math::hypot(3, 4), 5);
}

TEST(Math, SinCosIsBothAndKeepsToTheCircleAtAnyAngle) {
  for (double angle = -0.3; std::isfinite(angle); angle *= -1.7) {
    const auto [sin, cos] = math::sin_cos(angle);
    EXPECT_EQ(sin, math::sin(angle));
    EXPECT_EQ(cos, math::cos(angle));
    EXPECT_NEAR(sin * sin + cos * cos, 1, 1e-15);
    EXPECT_NEAR(sin, std::sin(angle), 1e-15 + std::abs(angle) * 1e-16);
  }
}

// If this fails, users' pictures change.
TEST(Math, GivesTheSameBitsOnEveryMachineAndInEveryRelease) {
  Seed all;
  for (const MathCase& each : math_cases) {
    for_each_sample(each, [&](double x, double y) { all = all.with(std::bit_cast<std::uint64_t>(each.ours(x, y))); });
  }
  EXPECT_EQ(static_cast<std::uint64_t>(all.uniform() * 0x1p53), 6'741'491'737'453'024U);
}

}  // namespace
}  // namespace offstage
