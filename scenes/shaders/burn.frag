// Burns its owner away, from where the map is darkest.
uniform sampler2D map;
uniform float progress;
uniform vec3 flame[3];

vec4 effect(vec2 uv) {
  float fuel = 0.55 * texture(map, uv).r + 0.45 * (1.0 - 0.5 * (uv.x + uv.y));
  float left = (fuel - progress) / BAND;
  vec3 ember = mix(mix(flame[0], flame[1], smoothstep(0.05, 0.3, left)), flame[2], smoothstep(0.3, 0.6, left));
  vec4 paper = source(uv);
  return mix(vec4(ember, 1.0) * paper.a, paper, smoothstep(0.6, 1.5, left)) * smoothstep(0.0, 0.08, left);
}
