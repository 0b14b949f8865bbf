// Water speeds up towards the level of its neighbours. iChannel0 is its last speed, and iChannel1 its last height.
#include "rain-common.glsl"

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
  vec2 uv = fragCoord / iResolution.xy;
  // Waves die away near the edges, so that none comes back.
  vec2 room = min(fragCoord, iResolution.xy - fragCoord);
  float kept = mix(0.85, 0.997, smoothstep(0.0, 24.0, min(room.x, room.y)));
  float speed = (texture(iChannel0, uv).r + 0.6 * hollow(iChannel1, uv)) * kept;

  // A drop falls in every 14th frame, and bobs a few times.
  for (int drop = max(iFrame / 14 - 3, 0); drop <= iFrame / 14; ++drop) {
    vec3 luck = dice(ivec2(drop, 11));
    float age = float(iFrame - drop * 14);
    vec2 away = fragCoord - (0.1 + 0.8 * luck.xy) * iResolution.xy;
    speed -= (0.45 + 0.4 * luck.z) * exp(-dot(away, away) / 9.0 - age / 20.0) * cos(age * 0.36);
  }
  fragColor = vec4(speed);
}
