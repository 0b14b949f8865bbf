#include "animation/easing.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "base/math.hpp"

namespace offstage::animation {
namespace {

using std::numbers::pi;
using Curve = Easing::Curve;
using Ends = Easing::Ends;
using Shape = Easing::Shape;

constexpr Curve flat{[](double, const Shape&) { return 0.0; }, [](double, const Shape&) { return 0.0; }};

constexpr Curve power{
    [](double t, const Shape& exponent) { return math::pow(t, exponent[0]); },
    [](double t, const Shape& exponent) { return math::pow(t, exponent[0] + 1) / (exponent[0] + 1); }};

constexpr Curve sine{[](double t, const Shape&) { return 1 - math::cos(t * pi / 2); },
                     [](double t, const Shape&) { return t - math::sin(t * pi / 2) * 2 / pi; }};

constexpr Curve circle{[](double t, const Shape&) { return 1 - std::sqrt(1 - t * t); },
                       [](double t, const Shape&) { return t - (t * std::sqrt(1 - t * t) + math::asin(t)) / 2; }};

constexpr Curve back{[](double t, const Shape& pull) { return t * t * ((pull[0] + 1) * t - pull[0]); },
                     [](double t, const Shape& pull) { return t * t * t * ((pull[0] + 1) * t / 4 - pull[0] / 3); }};

constexpr double growth = 10 * std::numbers::ln2;
double envelope(double t) { return math::exp2(10 * (t - 1)); }

constexpr Curve expo{[](double t, const Shape& drop) { return envelope(t) - drop[0]; },
                     [](double t, const Shape& drop) { return (envelope(t) - envelope(0)) / growth - drop[0] * t; }};

constexpr double swing = 2 * pi / 0.3;
double elastic_antiderivative(double t) {
  const double angle = swing * (t - 1);
  return envelope(t) * (growth * math::cos(angle) + swing * math::sin(angle)) / (growth * growth + swing * swing);
}

constexpr Curve elastic{[](double t, const Shape&) { return envelope(t) * math::cos(swing * (t - 1)); },
                        [](double t, const Shape&) { return elastic_antiderivative(t) - elastic_antiderivative(0); }};

/// A parabola of `bounce_out`, in x = 2.75 t.
struct Hop {
  double from, to, middle, min;
};
constexpr double hops_width = 2.75;
constexpr std::array<Hop, 4> hops{
    {{0, 1, 0, 0}, {1, 2, 1.5, 0.75}, {2, 2.5, 2.25, 0.9375}, {2.5, hops_width, 2.625, 0.984375}}};

double bounce_at(double t, const Shape& /*shape*/) {
  const double x = (1 - t) * hops_width;
  const Hop& hop = *std::find_if(hops.begin(), hops.end() - 1, [&](const Hop& each) { return x < each.to; });
  return 1 - hop.min - (x - hop.middle) * (x - hop.middle);
}

double bounce_area(double t, const Shape& /*shape*/) {
  double area = 0;
  for (const Hop& hop : hops) {
    const double from = std::clamp((1 - t) * hops_width, hop.from, hop.to);
    area += (1 - hop.min) * (hop.to - from) - (math::pow(hop.to - hop.middle, 3) - math::pow(from - hop.middle, 3)) / 3;
  }
  return area / hops_width;
}

constexpr Curve bounce{bounce_at, bounce_area};

/// One coordinate of a Bézier curve from 0 to 1.
double cubic(double first, double second, double u) {
  return 3 * u * (1 - u) * ((1 - u) * first + u * second) + u * u * u;
}

double cubic_slope(double first, double second, double u) {
  return 3 * ((1 - u) * (1 - u) * first + 2 * u * (1 - u) * (second - first) + u * u * (1 - second));
}

/// By halving, which needs no slope: the curve may stand upright.
double parameter_at(double x, const Shape& controls) {
  double u = 0.5;
  for (int halvings = 2; halvings < 52; ++halvings) {
    const double reached = cubic(controls[0], controls[2], u);
    if (reached == x) break;
    u += std::ldexp(reached < x ? 1.0 : -1.0, -halvings);
  }
  return u;
}

/// y dx is a polynomial of degree 5, for which Gauss's three points are exact.
double bezier_area(double t, const Shape& controls) {
  const double half = parameter_at(t, controls) / 2;
  const auto strip = [&](double offset) {
    const double u = half * (1 + offset);
    return cubic(controls[1], controls[3], u) * cubic_slope(controls[0], controls[2], u);
  };
  const double side = std::sqrt(0.6);
  return half * (5 * strip(-side) + 8 * strip(0) + 5 * strip(side)) / 9;
}

constexpr Curve css_bezier{
    [](double t, const Shape& controls) { return cubic(controls[1], controls[3], parameter_at(t, controls)); },
    bezier_area};

struct NamedEasings {
  std::vector<std::string_view> names{"linear", "step"};
  std::vector<Easing> easings{Easing(), Easing::step()};

  /// The names and the parameters are those of `in`, `out` and `in_out`.
  void add(const std::array<std::string_view, 3>& family, const Curve& curve, std::array<double, 3> parameters = {}) {
    for (std::size_t i = 0; i < family.size(); ++i) {
      names.push_back(family[i]);
      easings.emplace_back(curve, static_cast<Ends>(i), Shape{parameters[i]});
    }
  }
};

const NamedEasings& named_easings() {
  static const NamedEasings all = [] {
    constexpr double pull = 1.70158;
    NamedEasings made;
    made.add({"sine_in", "sine_out", "sine_in_out"}, sine);
    made.add({"quad_in", "quad_out", "quad_in_out"}, power, {2, 2, 2});
    made.add({"cubic_in", "cubic_out", "cubic_in_out"}, power, {3, 3, 3});
    made.add({"quart_in", "quart_out", "quart_in_out"}, power, {4, 4, 4});
    made.add({"quint_in", "quint_out", "quint_in_out"}, power, {5, 5, 5});
    made.add({"expo_in", "expo_out", "expo_in_out"}, expo, {0.001, 0, 0});
    made.add({"circle_in", "circle_out", "circle_in_out"}, circle);
    made.add({"elastic_in", "elastic_out", "elastic_in_out"}, elastic);
    made.add({"bounce_in", "bounce_out", "bounce_in_out"}, bounce);
    made.add({"back_in", "back_out", "back_in_out"}, back, {pull, pull, pull * 1.525});
    return made;
  }();
  return all;
}

}  // namespace

Easing Easing::step() { return {flat, Ends::in}; }

Easing Easing::bezier(const Shape& controls) { return {css_bezier, Ends::in, controls}; }

Easing Easing::of_rate(Ends ends, double rate) {
  return ends == Ends::out ? Easing(power, Ends::in, {1 / rate}) : Easing(power, ends, {rate});
}

std::span<const std::string_view> Easing::names() { return named_easings().names; }

Easing Easing::named(std::size_t index) { return named_easings().easings[index]; }

double Easing::at(double t) const {
  if (is_linear()) return t;
  if (t <= 0 || t >= 1) return t <= 0 ? 0 : 1;
  const auto in = [&](double share) { return curve_->at(share, shape_); };
  if (ends_ == Ends::in) return in(t);
  if (ends_ == Ends::out) return 1 - in(1 - t);
  return t < 0.5 ? in(2 * t) / 2 : 1 - in(2 - 2 * t) / 2;
}

double Easing::area(double t) const {
  if (is_linear()) return t * t / 2;
  const auto in = [&](double share) { return curve_->area(share, shape_); };
  if (ends_ == Ends::in) return in(t);
  if (ends_ == Ends::out) return t - (in(1) - in(1 - t));
  return t < 0.5 ? in(2 * t) / 4 : t - 0.5 + in(2 - 2 * t) / 4;
}

}  // namespace offstage::animation
