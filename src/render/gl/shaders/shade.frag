// Gives a pixel its premultiplied colour, as render/shade.hpp describes. A software driver runs every branch, so
// features are chosen by #define.
AT(1) noperspective in vec4 v_color;
AT(2) noperspective in vec2 v_uv;
AT(3) flat in vec2 v_spread;
AT(4) flat in vec4 v_region;

uniform sampler2D u_source;
uniform vec2 u_source_scale;  // From texels to uv.
uniform sampler2D u_displacement;
uniform vec4 u_values[5];

const float turn = 6.28318530718;

vec4 straight(vec4 color) { return vec4(color.rgb / max(color.a, 1e-6), color.a); }

float along_gradient() {
#if defined(RADIAL)
  float place = length(v_uv);
#elif defined(CONIC)
  float place = v_uv == vec2(0.0) ? 0.0 : fract(atan(v_uv.y, v_uv.x) / turn);
#else
  float place = v_uv.x;
#endif
  place += 1e-6;
#if defined(REPEATS)
  place = fract(place);
#elif defined(MIRRORS)
  place = 1.0 - abs(fract(place * 0.5) * 2.0 - 1.0);
#endif
  return place;
}

// `place` is in texels from the region's corner. It is rounded before the corner is added, so that where a picture lies
// in an atlas changes nothing.
vec4 texel(vec2 place) {
#ifdef NEAREST
  place = floor(place + 0.5 / 256.0) + 0.5;
#else
  place = roundEven(place * 256.0) / 256.0;
#endif
#ifndef WRAPS
  place = min(max(place, 0.5), v_region.zw - 0.5) + v_region.xy;
#endif
  return texture(u_source, place * u_source_scale);
}

// Four lookups span a pixel that is up to two texels wide.
vec4 picture(vec2 uv) {
#ifdef SPREAD
  vec2 across = vec2(v_spread.x, -v_spread.y);
  return ((texel(uv - v_spread) + texel(uv + v_spread)) + (texel(uv - across) + texel(uv + across))) * 0.25;
#else
  return texel(uv);
#endif
}

#if defined(TWO_STOPS)
vec4 shade() { return mix(v_color, v_region, clamp(along_gradient() * v_spread.x + v_spread.y, 0.0, 1.0)); }

#elif defined(MANY_STOPS)
// The source holds a column for each stop: its colour, and under that its offset.
float offset_of(int stop) { return texelFetch(u_source, ivec2(stop, 1), 0).x; }

vec4 shade() {
  float place = along_gradient();
  int last = textureSize(u_source, 0).x - 1;
  int stop = 0;
  for (int stride = int(u_values[0].x); stride > 0; stride /= 2) {
    int next = min(stop + stride, last - 1);
    stop = offset_of(next) <= place ? next : stop;
  }
  float from = offset_of(stop);
  float to = offset_of(stop + 1);
  float share = place >= to ? 1.0 : clamp((place - from) / max(to - from, 1e-20), 0.0, 1.0);
  return v_color * mix(texelFetch(u_source, ivec2(stop, 0), 0), texelFetch(u_source, ivec2(stop + 1, 0), 0), share);
}

#elif defined(RECOLORED)
// The values are the matrix's five columns.
vec4 shade() {
  mat4 matrix = mat4(u_values[0], u_values[1], u_values[2], u_values[3]);
  vec4 color = clamp(matrix * straight(picture(v_uv)) + u_values[4], 0.0, 1.0);
  return vec4(color.rgb * color.a, color.a);
}

#elif defined(WARPED)
// The values are the uv map's axes; its origin and the map's amount; the wave's swing and its cycles; its phase and the
// margin.
vec4 shade() {
  vec2 own = clamp(v_uv, u_values[3].zw, 1.0 - u_values[3].zw);
  vec2 uv = u_values[0].xy * own.x + u_values[0].zw * own.y + u_values[1].xy;
  uv += u_values[2].xy * sin(turn * fract(dot(own, u_values[2].zw) + u_values[3].x));
#ifdef DISPLACED
  uv += (straight(texture(u_displacement, own)).rg - 0.5) * u_values[1].zw;
#endif
  return picture(uv * v_region.zw);
}

#elif defined(PROJECTED)
// The values are the homography's rows, from v_uv, and then the taps along a pixel's side.
vec4 shade() {
  float taps = u_values[3].x;
  vec4 sum = vec4(0.0);
  for (float y = 0.5; y < taps; ++y) {
    for (float x = 0.5; x < taps; ++x) {
      vec3 place = vec3(v_uv + vec2(x, y) / taps - 0.5, 1.0) * mat3(u_values[0].xyz, u_values[1].xyz, u_values[2].xyz);
      sum += texel(place.z > 1e-9 ? clamp(place.xy / place.z, -1.0, 32768.0) : vec2(-1.0));
    }
  }
  return sum / (taps * taps);
}

#elif defined(GAUSSIAN)
// The values are the axis, -1 / (2 sigma²) and the number of steps to each side.
vec4 shade() {
  vec4 sum = texel(v_uv);
  float total = 1.0;
  for (float i = 1.0; i <= u_values[0].w; ++i) {
    float weight = exp(i * i * u_values[0].z);
    sum += weight * (texel(v_uv - i * u_values[0].xy) + texel(v_uv + i * u_values[0].xy));
    total += 2.0 * weight;
  }
  return sum / total;
}

#elif defined(TO_LEVELS)
// The values are each channel's highest level; then whether to dither, whether alpha is one bit, and the least alpha.
float dither_threshold() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  int mixed = pixel.x ^ pixel.y;
  int rank = (mixed & 1) << 3 | (pixel.y & 1) << 2 | (mixed & 2) | (pixel.y & 2) >> 1;
  return (float(rank) + 0.5) / 16.0;
}

// Dither chooses between the bytes that hold two levels, so either byte stays as it is.
vec4 to_level(vec4 bytes, float threshold) {
  vec4 gap = 255.0 / u_values[0];
  vec4 level = floor(bytes / gap);
  vec4 below = round(level * gap);
  vec4 above = round((level + 1.0) * gap);
  vec4 share = u_values[1].x > 0.0 ? (bytes - below) / (above - below) : bytes / gap - level;
  return mix(below, above, greaterThan(share, vec4(threshold))) / 255.0;
}

vec4 shade() {
  vec4 color = texel(v_uv);
  color.a = max(color.a, u_values[1].z);
  float threshold = u_values[1].x > 0.0 ? dither_threshold() : 0.5;
  if (u_values[1].y > 0.0) {
    // A pixel that becomes opaque takes its full colour. Only thresholds under its alpha come this far.
    if (color.a <= threshold) return vec4(0.0);
    if (u_values[1].x > 0.0) threshold /= color.a;
    color = min(color / color.a, 1.0);
  }
  return to_level(round(color * 255.0), threshold);
}

#elif defined(TO_FLOATS)
// The values are whether to hold each number between 0 and 1, and whether to round it to a half. Left to itself, a driver
// may round towards zero, and faint paint would stop building up.
vec4 shade() {
  vec4 color = texel(v_uv);
  bvec4 not_a_number = greaterThan(floatBitsToUint(color) & 0x7fffffffu, uvec4(0x7f800000u));
  vec4 size = abs(color);
  vec4 last_place = uintBitsToFloat(floatBitsToUint(max(size, 1.0 / 16384.0)) & 0x7f800000u) / 1024.0;
  vec4 infinite = uintBitsToFloat(floatBitsToUint(color) & 0x80000000u | 0x7f800000u);
  vec4 halves = mix(roundEven(color / last_place) * last_place, infinite, greaterThanEqual(size, vec4(65520.0)));
  if (u_values[0].y > 0.0) color = mix(halves, color, not_a_number);
  return u_values[0].x > 0.0 ? clamp(mix(color, vec4(0.0), not_a_number), 0.0, 1.0) : color;
}

#elif defined(WHITE)
vec4 shade() { return vec4(1.0); }

#elif defined(PICTURE)
vec4 shade() { return v_color * picture(v_uv); }

#else
vec4 shade() { return v_color; }
#endif
