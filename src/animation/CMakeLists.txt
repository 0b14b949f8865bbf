offstage_part(animation SOURCES animated.cpp keyframes.cpp USES base geometry spec)
