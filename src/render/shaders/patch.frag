// Colours a patch: a fill times a coverage. A software driver runs every branch, so features are chosen by #define.
// Colours are premultiplied throughout.
AT(0) noperspective in vec2 v_mask;
AT(1) noperspective in vec4 v_color;
AT(2) noperspective in vec2 v_uv;
AT(3) flat in vec2 v_spread;
AT(4) flat in vec4 v_region;
AT(5) noperspective in vec4 v_edges;
AT(6) flat in vec4 v_normals;
AT(7) flat in vec2 v_radii;

uniform sampler2D u_source;
uniform sampler2D u_displacement;
uniform sampler2D u_mask;
uniform vec4 u_values[5];

layout(location = 0, index = 0) out vec4 o_color;

vec4 straight(vec4 color) { return vec4(color.rgb / max(color.a, 1e-6), color.a); }

float along_gradient() {
#ifdef RADIAL
  return length(v_uv);
#else
  return v_uv.x;
#endif
}

vec4 texel(vec2 uv) {
#ifndef LOOKUP
  uv = min(max(uv, v_region.xy), v_region.zw);
#endif
  return texture(u_source, uv);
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
vec4 fill() { return mix(v_color, v_region, clamp(along_gradient() * v_spread.x + v_spread.y, 0.0, 1.0)); }

#elif defined(MANY_STOPS)
// The source holds a column for each stop: its colour, and under that its offset.
float offset_of(int stop) { return texelFetch(u_source, ivec2(stop, 1), 0).x; }

vec4 fill() {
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

#elif defined(COLOR_MATRIX)
// The values are the matrix's five columns.
vec4 fill() {
  mat4 matrix = mat4(u_values[0], u_values[1], u_values[2], u_values[3]);
  vec4 color = clamp(matrix * straight(picture(v_uv)) + u_values[4], 0.0, 1.0);
  return vec4(color.rgb * color.a, color.a);
}

#elif defined(LOOKUP)
// The values are the uv map's axes; its origin and the map's amount; the wave's swing and its cycles; its phase.
vec4 fill() {
  vec2 own = clamp(v_uv, v_region.xy, v_region.zw);
  vec2 uv = u_values[0].xy * own.x + u_values[0].zw * own.y + u_values[1].xy;
  uv += u_values[2].xy * sin(6.28318530718 * (fract(dot(own, u_values[2].zw) + u_values[3].x)));
#ifdef DISPLACED
  uv += (straight(texture(u_displacement, own)).rg - 0.5) * u_values[1].zw;
#endif
  return picture(uv);
}

#elif defined(GAUSSIAN)
// The values are one texel's step, -1 / (2 sigma²) and the number of steps to each side.
vec4 fill() {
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

vec4 fill() {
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

#elif defined(TO_HALVES)
// Left to itself, a driver may round towards zero, and faint paint would stop building up.
vec4 fill() {
  vec4 color = clamp(texel(v_uv), 0.0, 1.0);
  vec4 last_place = uintBitsToFloat(floatBitsToUint(max(color, 1.0 / 16384.0)) & 0x7f800000u) / 1024.0;
  return roundEven(color / last_place) * last_place;
}

#elif defined(WHITE)
vec4 fill() { return vec4(1.0); }

#elif defined(PICTURE)
vec4 fill() { return v_color * picture(v_uv); }

#else
vec4 fill() { return v_color; }
#endif

// The exact share of a pixel that lies inside a straight edge, from its centre's distance and the edge's unit normal.
float inside(float distance, vec2 normal) {
  float wide = max(abs(normal.x), abs(normal.y));
  float narrow = min(abs(normal.x), abs(normal.y));
  float depth = max(0.5 * (wide + narrow) - abs(distance), 0.0);
  float tip = min(depth, narrow);
  float lesser = (0.5 * tip * tip / max(narrow, 1e-6) + depth - tip) / wide;
  return distance > 0.0 ? 1.0 - lesser : lesser;
}

float round_box() {
  float across = inside(v_edges.x, v_normals.xy) + inside(v_edges.z, v_normals.xy) - 1.0;
  float down = inside(v_edges.y, v_normals.zw) + inside(v_edges.w, v_normals.zw) - 1.0;
  // Where the pixel lies on the nearest corner's ellipse, taken as a unit circle.
  vec2 radii = max(v_radii, 1e-3);
  vec2 on_circle = (v_radii - min(v_edges.xy, v_edges.zw)) / radii;
  bool in_corner = min(on_circle.x, on_circle.y) > 0.0 && v_radii.x > 0.0;
  float reach = length(on_circle);
  vec2 slopes = on_circle / radii * (2.0 * step(v_edges.zw, v_edges.xy) - 1.0);
  vec2 outwards = slopes.x * v_normals.xy + slopes.y * v_normals.zw;
  float steepness = max(length(outwards), 1e-20);
  // An arc holds less of a pixel than its tangent does: as much as if it lay a 24th of its curvature further in.
  float distance = ((1.0 - reach) * reach) / steepness - steepness / 24.0;
  return in_corner ? inside(distance, outwards / steepness) : across * down;
}

float coverage() {
  float share = 1.0;
#if defined(ROUND_BOX)
  share = round_box();
#elif defined(EDGE_RAMP)
  vec2 nearest = clamp(min(v_edges.xy, v_edges.zw) + 0.5, 0.0, 1.0);
  share = nearest.x * nearest.y;
#endif
#ifdef MASK
  share *= v_mask.x < 0.0 ? 1.0 : texelFetch(u_mask, ivec2(max(v_mask, 0.0)), 0).r;
#endif
  return share;
}

#ifdef MIX
// For blends that fading the source does not fade. The second colour is what the destination is multiplied by.
layout(location = 0, index = 1) out vec4 o_kept;
// The source's factor and the destination's, each as weights of one, the source's colour and its alpha; then the
// cover's bias, its gain, and whether the fill holds it already.
uniform vec3 u_mix[3];

vec4 factor(vec3 weights, vec4 color) { return weights.x + weights.y * color + weights.z * color.a; }

void main() {
  float share = u_mix[2].x + u_mix[2].y * coverage();
  vec4 color = min(fill() / mix(1.0, max(share, 1e-6), u_mix[2].z), 1.0);
  o_color = share * color * factor(u_mix[0], color);
  o_kept = 1.0 - share * (1.0 - factor(u_mix[1], color));
}
#elif defined(UNCOVER)
void main() { o_color = min(fill() / max(coverage(), 1e-6), 1.0); }
#else
void main() { o_color = fill() * coverage(); }
#endif
