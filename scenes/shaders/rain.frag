// A mosaic, seen through water whose height is in iChannel1.
#include "rain-common.glsl"

// `p` is in heights of the picture, from its middle. The tiles lie in rings round a golden flower.
vec3 mosaic(vec2 p) {
  const float rings = 19.0;
  float ring = floor(length(p) * rings);
  float count = floor(6.2832 * (ring + 0.5));
  float along = (atan(p.y, p.x) / 6.2832 + 0.5) * count;
  vec3 luck = dice(ivec2(ring, along));
  float petals = 4.6 + 2.6 * abs(cos(3.0 * 6.2832 * (floor(along) + 0.5) / count));

  vec3 color = mix(vec3(0.05, 0.58, 0.66), vec3(0.02, 0.22, 0.48), clamp((ring - 9.0) / 11.0 + 0.3 * luck.x, 0.0, 1.0));
  if (ring < 9.0) color = vec3(0.02, 0.3, 0.52);
  if (ring < petals) color = mix(vec3(0.95, 0.55, 0.25), vec3(0.92, 0.88, 0.7), min(ring / 5.0, 1.0));
  if (ring == 9.0) color = vec3(0.7, 0.88, 0.86);
  vec2 inside = 0.5 - abs(fract(vec2(length(p) * rings, along)) - 0.5);
  return mix(vec3(0.03, 0.26, 0.38), color * (0.86 + 0.2 * luck.y), 0.35 + 0.65 * smoothstep(0.0, 0.13, min(inside.x, inside.y)));
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
  vec2 uv = fragCoord / iResolution.xy;
  vec3 texel = vec3(1.0 / iChannelResolution[1].xy, 0.0);
  vec2 slope = vec2(texture(iChannel1, uv + texel.xz).r - texture(iChannel1, uv - texel.xz).r,
                    texture(iChannel1, uv + texel.zy).r - texture(iChannel1, uv - texel.zy).r);
  vec2 p = (fragCoord - 0.5 * iResolution.xy) / iResolution.y;

  // Crests gather light on the floor, and slopes that face the sky reflect it.
  vec3 color = mosaic(p + 0.03 * slope) * (1.0 - clamp(4.0 * hollow(iChannel1, uv), -0.5, 0.4));
  color = mix(color, vec3(0.9, 0.98, 1.0), 0.7 * smoothstep(0.02, 0.5, dot(slope, vec2(0.6, -0.8))));
  fragColor = vec4(color * (1.0 - 0.3 * dot(p, p)), 1.0);
}
