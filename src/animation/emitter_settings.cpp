#include "animation/emitter_settings.hpp"

namespace offstage::animation {

const BySetting<SettingKey>& setting_keys() {
  constexpr std::string_view varies = "How far that varies either way";
  static constexpr BySetting<SettingKey> keys{{{
      {"max_particles", "maxParticles", "The size of the pool. This many are born in each `particle_lifespan`", {.least = 0, .most = limits::particles}},
      {"duration", "duration", "Seconds of emission; -1 is for ever, and 0 is one step"},
      {"emitter_type", "emitterType", "0 is gravity mode, and 1 is radius mode", {.least = 0, .most = 1, .most_is_limit = false}},
      {"y_coord_flipped", "yCoordFlipped", "-1 reverses the motion in gravity mode, and mirrors it in radius mode; 0 is as 1", {.least = -1, .most = 1, .most_is_limit = false}},
      {"blend_func_source", "blendFuncSource", "OpenGL's number for a factor, such as 1 or 770. With neither factor and no `file`, it is 1"},
      {"blend_func_destination", "blendFuncDestination", "Such as 771, or 1 to add. With neither factor and no `file`, it is 771"},
      {"particle_lifespan", "particleLifespan", "In seconds", {.least = 0}},
      {"particle_lifespan_variance", "particleLifespanVariance", varies},
      {"angle", "angle", "Of the launch, in degrees anticlockwise from the right: 90 is up"},
      {"angle_variance", "angleVariance", varies},
      {"source_position_variance_x", "sourcePositionVariancex", "Half the width of the box in which particles are born"},
      {"source_position_variance_y", "sourcePositionVariancey", "Half its height"},
      {"start_particle_size", "startParticleSize", "The side of the square at birth"},
      {"start_particle_size_variance", "startParticleSizeVariance", varies},
      {"finish_particle_size", "finishParticleSize", "At death; -1 keeps the size"},
      {"finish_particle_size_variance", "finishParticleSizeVariance", varies},
      {"rotation_start", "rotationStart", "Degrees clockwise at birth"},
      {"rotation_start_variance", "rotationStartVariance", varies},
      {"rotation_end", "rotationEnd", "At death"},
      {"rotation_end_variance", "rotationEndVariance", varies},
      {"start_color_red", "startColorRed", "At birth, from 0 to 1"},
      {"start_color_variance_red", "startColorVarianceRed", varies},
      {"start_color_green", "startColorGreen", "At birth, from 0 to 1"},
      {"start_color_variance_green", "startColorVarianceGreen", varies},
      {"start_color_blue", "startColorBlue", "At birth, from 0 to 1"},
      {"start_color_variance_blue", "startColorVarianceBlue", varies},
      {"start_color_alpha", "startColorAlpha", "At birth, from 0 to 1"},
      {"start_color_variance_alpha", "startColorVarianceAlpha", varies},
      {"finish_color_red", "finishColorRed", "At death, from 0 to 1"},
      {"finish_color_variance_red", "finishColorVarianceRed", varies},
      {"finish_color_green", "finishColorGreen", "At death, from 0 to 1"},
      {"finish_color_variance_green", "finishColorVarianceGreen", varies},
      {"finish_color_blue", "finishColorBlue", "At death, from 0 to 1"},
      {"finish_color_variance_blue", "finishColorVarianceBlue", varies},
      {"finish_color_alpha", "finishColorAlpha", "At death, from 0 to 1"},
      {"finish_color_variance_alpha", "finishColorVarianceAlpha", varies},
      {"gravity_x", "gravityx", "Gravity mode: acceleration to the right"},
      {"gravity_y", "gravityy", "Gravity mode: acceleration up the screen"},
      {"speed", "speed", "Gravity mode: pixels a second at birth"},
      {"speed_variance", "speedVariance", varies},
      {"radial_acceleration", "radialAcceleration", "Gravity mode: away from the emitter"},
      {"radial_accel_variance", "radialAccelVariance", varies},
      {"tangential_acceleration", "tangentialAcceleration", "Gravity mode: anticlockwise round the emitter"},
      {"tangential_accel_variance", "tangentialAccelVariance", varies},
      {"max_radius", "maxRadius", "Radius mode: the distance at birth, on the side opposite to `angle`"},
      {"max_radius_variance", "maxRadiusVariance", varies},
      {"min_radius", "minRadius", "Radius mode: the distance at death; -1 keeps it"},
      {"min_radius_variance", "minRadiusVariance", varies},
      {"rotate_per_second", "rotatePerSecond", "Radius mode: degrees anticlockwise"},
      {"rotate_per_second_variance", "rotatePerSecondVariance", varies},
  }}};
  static_assert(keys.back().name == "rotate_per_second_variance", "one key for each Setting, in its order");
  return keys;
}

}  // namespace offstage::animation
