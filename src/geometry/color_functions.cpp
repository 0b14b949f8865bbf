#include "geometry/color_functions.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "base/error.hpp"
#include "base/math.hpp"
#include "base/strings/spelling.hpp"
#include "geometry/affine.hpp"
#include "geometry/number.hpp"

namespace offstage {
namespace {

/// Degrees for a hue, and otherwise 1 for 100%.
using Channels = std::array<double, 4>;

struct Channel {
  std::string_view name;
  double full = 1;  ///< The plain number that is 100%.
  double max = 1;   ///< As a share of that.
  bool needs_percent_among_commas = false;
};

constexpr Channel hue_channel{"hue"};

struct ColorFunction {
  std::array<Channel, 3> channels;
  Color (*convert)(const Channels&);
  std::string_view examples;
};

Color from_rgb(const Channels& channels) { return {channels[0], channels[1], channels[2], channels[3]}; }

Color from_hsl(const Channels& channels) {
  const double lightness = channels[2];
  const double swing = channels[1] * std::min(lightness, 1 - lightness);
  const auto channel = [&](double start) {
    const double hour = std::fmod(start + channels[0] / 30, 12);
    return lightness - swing * std::clamp(std::min(hour - 3, 9 - hour), -1.0, 1.0);
  };
  return {channel(0), channel(8), channel(4), channels[3]};
}

constexpr double full_chroma = 0.4;

/// By Björn Ottosson's matrices. What lies outside sRGB is clipped in each channel, as browsers do.
Color from_oklch(const Channels& channels) {
  const Vec2 ab = direction(channels[2]) * (channels[1] * full_chroma);
  const auto cone = [&](double from_a, double from_b) {
    const double root = channels[0] + from_a * ab.x + from_b * ab.y;
    return root * root * root;
  };
  const double long_cone = cone(0.3963377774, 0.2158037573);
  const double middle_cone = cone(-0.1055613458, -0.0638541728);
  const double short_cone = cone(-0.0894841775, -1.2914855480);
  const auto encoded = [&](double from_long, double from_middle, double from_short) {
    const double linear = from_long * long_cone + from_middle * middle_cone + from_short * short_cone;
    return std::clamp(linear <= 0.0031308 ? 12.92 * linear : 1.055 * math::pow(linear, 1 / 2.4) - 0.055, 0.0, 1.0);
  };
  return {encoded(4.0767416621, -3.3077115913, 0.2309699292), encoded(-1.2684380046, 2.6097574011, -0.3413193965),
          encoded(-0.0041960863, -0.7034186147, 1.7076147010), channels[3]};
}

constexpr ColorFunction rgb_function{{{{"red", 255}, {"green", 255}, {"blue", 255}}},
                                     from_rgb,
                                     "rgb(255, 0, 0), rgba(255, 0, 0, 0.5) or rgb(255 0 0 / 50%)"};
constexpr ColorFunction hsl_function{{{hue_channel, {"saturation", 100, 1, true}, {"lightness", 100, 1, true}}},
                                     from_hsl,
                                     "hsl(120, 100%, 25%), hsla(120, 100%, 25%, 0.5) or hsl(120deg 100% 25% / 50%)"};
constexpr ColorFunction oklch_function{{{{"lightness"}, {"chroma", full_chroma, 2.5}, hue_channel}},
                                       from_oklch,
                                       "oklch(70% 0.15 200) or oklch(0.7 0.15 200deg / 50%)"};

bool take_mark(std::string_view& text, std::string_view mark) {
  const bool found = text.starts_with(mark);
  if (found) text = trimmed(text.substr(mark.size()));
  return found;
}

/// From 0 to 360.
double take_degrees(double angle, std::string_view& unit) {
  double turn = 360;
  if (take_mark(unit, "grad")) {
    turn = 400;
  } else if (take_mark(unit, "rad")) {
    turn = 2 * std::numbers::pi;
  } else if (take_mark(unit, "turn")) {
    turn = 1;
  } else {
    take_mark(unit, "deg");
  }
  const double degrees = std::fmod(angle, turn) * (360 / turn);
  return degrees < 0 ? degrees + 360 : degrees;
}

/// Nothing if it is malformed.
std::optional<double> take_channel(std::string_view& text, const Channel& channel, bool commas,
                                   std::string_view written) {
  if (!commas && take_mark(text, "none")) return 0;
  const std::optional<double> value = take_number(text);
  if (!value) return std::nullopt;
  if (channel.name == hue_channel.name)
    return std::isfinite(*value) ? std::optional(take_degrees(*value, text)) : std::nullopt;
  const bool percent = take_mark(text, "%");
  if (commas && channel.needs_percent_among_commas && !percent) return std::nullopt;
  const double full = percent ? 100 : channel.full;
  if (*value < 0 || *value > full * channel.max) {
    throw bad_input("the colour {0} has {1} {2}{4}; it must be from 0 to {3}{4}", in_quotes(written), channel.name,
                    *value, full * channel.max, percent ? "%" : "");
  }
  return *value / full;
}

/// `rest` follows the opening bracket: `255, 0, 0, 0.5)` or `255 0 0 / 50%)`.
Color from_arguments(const ColorFunction& function, std::string_view rest, std::string_view written) {
  const auto malformed = [&] {
    return bad_input("{} is not a colour: write {}", in_quotes(written), function.examples);
  };
  const bool commas = rest.find(',') != std::string_view::npos;
  Channels channels{0, 0, 0, 1};
  for (std::size_t i = 0; i < channels.size(); ++i) {
    const bool alpha = i == 3;
    if (alpha && !take_mark(rest, commas ? "," : "/")) break;
    if (!alpha && i > 0 && commas && !take_mark(rest, ",")) throw malformed();
    const std::optional<double> value =
        take_channel(rest, alpha ? Channel{"alpha"} : function.channels[i], commas, written);
    if (!value) throw malformed();
    channels[i] = *value;
    rest = trimmed(rest);
  }
  if (rest != ")") throw malformed();
  return function.convert(channels);
}

}  // namespace

std::optional<Color> from_color_function(std::string_view word, std::string_view written) {
  if (take_mark(word, "rgb(") || take_mark(word, "rgba(")) return from_arguments(rgb_function, word, written);
  if (take_mark(word, "hsl(") || take_mark(word, "hsla(")) return from_arguments(hsl_function, word, written);
  if (take_mark(word, "oklch(")) return from_arguments(oklch_function, word, written);
  return std::nullopt;
}

}  // namespace offstage
