offstage_part(animation
  SOURCES animated.cpp easing.cpp easing_codec.cpp keyframes.cpp random_track.cpp repeat.cpp script.cpp timeline.cpp
          written_track.cpp births.cpp emitter_settings.cpp particles.cpp
  USES base geometry spec)
