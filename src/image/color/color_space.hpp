#pragma once

#include <cstdint>
#include <optional>

#include "base/bytes.hpp"
#include "geometry/vec2.hpp"

/// What a file says that its samples mean.
namespace offstage::image {

/// In CIE x and y.
struct Primaries {
  Vec2 white;
  Vec2 red;
  Vec2 green;
  Vec2 blue;

  friend constexpr bool operator==(const Primaries&, const Primaries&) = default;
};

/// How a sample becomes linear light.
struct Transfer {
  enum class Curve : std::uint8_t { srgb, power, pq, hlg };

  Curve curve = Curve::srgb;
  double gamma = 1;        ///< For `power`.
  bool is_narrow = false;  ///< Black is 16 of 255 and white 235, as in video.

  /// Both are from 0 to 1. In HDR, what is brighter than the white of paper is clipped.
  double light_of(double sample) const;

  friend constexpr bool operator==(const Transfer&, const Transfer&) = default;
};

inline constexpr Vec2 d65_white{0.3127, 0.3290};
inline constexpr Primaries srgb_primaries{d65_white, {0.64, 0.33}, {0.30, 0.60}, {0.15, 0.06}};

/// A space that a file gives by numbers or by name. It starts as sRGB.
struct RgbSpace {
  Primaries primaries = srgb_primaries;
  Transfer transfer{};

  friend constexpr bool operator==(const RgbSpace&, const RgbSpace&) = default;
};

inline constexpr RgbSpace adobe_rgb{{d65_white, {0.64, 0.33}, {0.21, 0.71}, {0.15, 0.06}},
                                    {Transfer::Curve::power, 563.0 / 256}};

/// By the numbers of ITU-T H.273. Nothing if either is unknown.
std::optional<RgbSpace> coded_rgb_space(int primaries, int transfer);

struct ColorTags {
  Bytes profile{};                  ///< ICC.
  std::optional<RgbSpace> space{};  ///< Counts if there is no usable profile.

  /// Then the picture is in sRGB.
  bool empty() const { return profile.empty() && !space; }

  friend bool operator==(const ColorTags&, const ColorTags&) = default;
};

}  // namespace offstage::image
