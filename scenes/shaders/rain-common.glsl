// What the rain's shaders share, as in Shadertoy's Common tab.

// Three numbers from 0 to 1. Whole numbers give the same on every driver.
vec3 dice(ivec2 seed) {
  uvec3 bits = uvec3(seed.x + 4096, seed.y + 4096, 7) * 1664525u + 1013904223u;
  bits += bits.yzx * bits.zxy;
  bits ^= bits >> 16;
  bits += bits.yzx * bits.zxy;
  return vec3(bits >> 8) / 16777216.0;
}

// How far the water at `uv` lies below its neighbours.
float hollow(sampler2D heights, vec2 uv) {
  vec2 texel = 1.0 / vec2(textureSize(heights, 0));
  float sum = 0.0;
  for (int i = 0; i < 9; ++i) {
    ivec2 way = ivec2(i % 3, i / 3) - 1;
    float weight = way == ivec2(0) ? -20.0 : way.x * way.y == 0 ? 4.0 : 1.0;
    sum += weight * texture(heights, uv + vec2(way) * texel).r;
  }
  return sum / 6.0;
}
