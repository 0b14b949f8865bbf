#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "animation/animated.hpp"

namespace offstage::animation {

/// The engine moves its particles this often, whatever a scene's frame rate.
inline constexpr double steps_a_second = 60;

/// The numbers of an emitter. A value that varies is followed by its variance.
// clang-format off
enum class Setting : std::uint8_t {
  max_particles, duration, emitter_type, y_flipped, blend_source, blend_destination,
  life, life_variance, angle, angle_variance, spread_x, spread_y,
  start_size, start_size_variance, finish_size, finish_size_variance,
  start_spin, start_spin_variance, finish_spin, finish_spin_variance,
  start_red, start_red_variance, start_green, start_green_variance,
  start_blue, start_blue_variance, start_alpha, start_alpha_variance,
  finish_red, finish_red_variance, finish_green, finish_green_variance,
  finish_blue, finish_blue_variance, finish_alpha, finish_alpha_variance,
  gravity_x, gravity_y, speed, speed_variance, radial, radial_variance, tangential, tangential_variance,
  start_radius, start_radius_variance, finish_radius, finish_radius_variance, orbit, orbit_variance,
  emission_rate,
};
// clang-format on
inline constexpr std::size_t setting_count = static_cast<std::size_t>(Setting::emission_rate) + 1;

constexpr Setting variance_of(Setting setting) { return static_cast<Setting>(static_cast<int>(setting) + 1); }

template <class T>
struct BySetting : std::array<T, setting_count> {
  T& of(Setting setting) { return (*this)[static_cast<std::size_t>(setting)]; }
  const T& of(Setting setting) const { return (*this)[static_cast<std::size_t>(setting)]; }
};

/// How a setting is written.
struct SettingKey {
  std::string_view name;
  std::string_view in_plist;
  std::string_view help;
  spec::Range range;
};
const BySetting<SettingKey>& setting_keys();

struct EmitterSettings {
  BySetting<Animated<double>> numbers;
  Animated<bool> spin_is_direction = false;
  /// No life is longer, in seconds. It bounds how far a frame looks back when the lifespan is animated.
  double longest_life = 0;
};

}  // namespace offstage::animation
