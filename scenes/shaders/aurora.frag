// Northern lights over a lake, with Shadertoy's names.
float hash(vec2 cell) {
  // Whole numbers give the same noise on every driver.
  uvec2 bits = uvec2(ivec2(cell) + 4096) * uvec2(1597334673u, 3812015801u);
  uint mixed = (bits.x ^ bits.y) * 1597334673u;
  return float((mixed ^ mixed >> 15) * 2246822519u >> 8) / 16777216.0;
}

float noise(vec2 p) {
  vec2 cell = floor(p);
  vec2 share = smoothstep(0.0, 1.0, p - cell);
  return mix(mix(hash(cell), hash(cell + vec2(1, 0)), share.x),
             mix(hash(cell + vec2(0, 1)), hash(cell + vec2(1, 1)), share.x), share.y);
}

float ridge(float x) { return 0.13 * noise(vec2(x * 3.0, 7.0)) + 0.045 * noise(vec2(x * 11.0, 2.0)) + 0.012 * noise(vec2(x * 41.0, 5.0)); }

// `p` is in heights of the picture, from the shore.
vec3 sky(vec2 p) {
  vec3 color = mix(vec3(0.04, 0.13, 0.22), vec3(0.01, 0.02, 0.08), min(p.y * 1.5, 1.0));
  vec2 cell = floor(p * 45.0);
  vec2 star = cell + 0.25 + 0.5 * vec2(hash(cell + 71.0), hash(cell + 13.0));
  color += pow(hash(cell), 14.0) * (1.0 - smoothstep(0.0, 0.16, distance(p * 45.0, star)));
  for (float curtain = 0.0; curtain < 3.0; ++curtain) {
    float x = p.x + curtain * 3.1 + 0.12 * p.y;
    float hem = 0.1 + 0.1 * curtain + 0.26 * noise(vec2(x * 1.7, iTime * 0.35 + curtain)) + 0.02 * sin(x * 9.0 + iTime);
    float above = p.y - hem;
    float rays = 0.55 + 0.3 * noise(vec2(x * 38.0, iTime)) + 0.35 * noise(vec2(x * 9.0 - iTime * 0.5, curtain));
    float light = smoothstep(-0.035, 0.02, above) * exp(-max(above, 0.0) * 7.5 / rays) * rays;
    color += light * noise(vec2(x * 1.3, 3.0 + iTime * 0.2)) * mix(vec3(0.1, 1.0, 0.5), vec3(0.9, 0.25, 1.3), smoothstep(0.0, 0.26, above));
  }
  return mix(vec3(0.01, 0.025, 0.05), color, clamp((p.y - ridge(p.x)) * iResolution.y, 0.0, 1.0));
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
  vec2 p = fragCoord / iResolution.y - vec2(0.0, 0.3);
  float depth = max(-p.y, 0.0);
  p.x += depth * 0.12 * (noise(vec2(p.x * 5.0, sqrt(depth) * 70.0 - iTime * 2.0)) - 0.5);
  fragColor = vec4(p.y < 0.0 ? 0.62 * sky(vec2(p.x, depth * 1.5)) + vec3(0.0, 0.015, 0.03) : sky(p), 1.0);
}
