
// Follows shade.frag: takes a pixel's coverage, and blends as far as GL cannot.
AT(0) noperspective in vec2 v_mask;
AT(5) noperspective in vec4 v_edges;

uniform sampler2D u_mask;
uniform sampler2D u_backdrop;  // A copy of the target.
// The source's factor and the destination's, each as weights of the source, its alpha, the destination and its alpha;
// then each one's constant, and whether it saturates; then the gain.
uniform vec4 u_blend[4];

layout(location = 0, index = 0) out vec4 o_color;

float coverage() {
  float covered = 1.0;
#ifdef EDGES
  vec2 between = max(min(v_edges.xy, 1.0) + min(v_edges.zw, 1.0) - 1.0, 0.0);
  covered = between.x * between.y;
#endif
#if defined(SILHOUETTE)
  covered *= texelFetch(u_mask, ivec2(v_mask), 0).a;
#elif defined(MASK)
  covered *= v_mask.x < 0.0 ? 1.0 : texelFetch(u_mask, ivec2(max(v_mask, 0.0)), 0).r;
#endif
  return covered;
}

vec4 source_within(float covered) {
#ifdef SILHOUETTE
  return min(shade() / max(covered, 1e-6), 1.0);
#else
  return shade();
#endif
}

vec4 factor(int which, vec4 source, vec4 behind) {
  vec4 weights = u_blend[which];
  vec4 sum = u_blend[2][which] + weights.x * source + weights.y * source.a + weights.z * behind + weights.w * behind.a;
  return u_blend[2][2 + which] > 0.0 ? vec4(vec3(min(source.a, 1.0 - behind.a)), 1.0) : sum;
}

#if defined(DUAL_SOURCE)
// For blends that fading the source does not fade. The second colour is what the destination is multiplied by.
layout(location = 0, index = 1) out vec4 o_kept;

void main() {
  float covered = coverage();
  vec4 source = source_within(covered);
  covered *= u_blend[3].x;
  o_color = covered * source * factor(0, source, vec4(0.0));
  o_kept = 1.0 - covered * (1.0 - factor(1, source, vec4(0.0)));
}

#elif defined(BACKDROP)
vec3 hard_light(vec3 b, vec3 s) {
  return mix(1.0 - (1.0 - b) * (2.0 - 2.0 * s), 2.0 * b * s, lessThanEqual(s, vec3(0.5)));
}

float lowest(vec3 c) { return min(c.r, min(c.g, c.b)); }
float highest(vec3 c) { return max(c.r, max(c.g, c.b)); }

vec3 with_luminosity(vec3 color, vec3 like) {
  const vec3 weights = vec3(0.3, 0.59, 0.11);
  float wanted = dot(like, weights);
  vec3 chroma = color - dot(color, weights);
  return wanted + chroma * min(1.0, min(wanted / max(-lowest(chroma), 1e-6), (1.0 - wanted) / max(highest(chroma), 1e-6)));
}

vec3 with_saturation(vec3 color, vec3 like) {
  float range = highest(color) - lowest(color);
  return range > 1e-5 ? (color - lowest(color)) * (highest(like) - lowest(like)) / range : vec3(0.0);
}

// CSS's B(Cb, Cs), on straight colours.
vec3 mixed(vec3 b, vec3 s) {
#if defined(OVERLAY)
  return hard_light(s, b);
#elif defined(DARKEN)
  return min(b, s);
#elif defined(LIGHTEN)
  return max(b, s);
#elif defined(COLOR_DODGE)
  return min(b / max(1.0 - s, 1e-6), 1.0);
#elif defined(COLOR_BURN)
  return 1.0 - min(max(1.0 - b - 1e-6, 0.0) / max(s, 1e-6), 1.0);
#elif defined(HARD_LIGHT)
  return hard_light(b, s);
#elif defined(SOFT_LIGHT)
  vec3 lifted = mix(sqrt(b), ((16.0 * b - 12.0) * b + 4.0) * b, lessThanEqual(b, vec3(0.25)));
  return b + (2.0 * s - 1.0) * mix(lifted - b, b * (1.0 - b), lessThanEqual(s, vec3(0.5)));
#elif defined(DIFFERENCE)
  return abs(b - s);
#elif defined(EXCLUSION)
  return b + s - 2.0 * b * s;
#elif defined(HUE)
  return with_luminosity(with_saturation(s, b), b);
#elif defined(SATURATION)
  return with_luminosity(with_saturation(b, s), b);
#elif defined(COLOR)
  return with_luminosity(s, b);
#elif defined(LUMINOSITY)
  return with_luminosity(b, s);
#else
  return b * s;
#endif
}

vec4 blended(vec4 source, vec4 behind) {
#ifdef FACTORS
  return source * factor(0, source, behind) + behind * factor(1, source, behind);
#else
  vec3 both = mixed(min(straight(behind).rgb, 1.0), min(straight(source).rgb, 1.0));
  return source * (1.0 - behind.a) + behind * (1.0 - source.a) + vec4(both, 1.0) * source.a * behind.a;
#endif
}

void main() {
  float covered = coverage();
  vec4 behind = texelFetch(u_backdrop, ivec2(gl_FragCoord.xy), 0);
  o_color = mix(behind, blended(source_within(covered), behind), covered * u_blend[3].x);
#ifndef FACTORS
  o_color = clamp(o_color, 0.0, 1.0);
#endif
  if (covered <= 0.0) o_color = behind;
}

#elif defined(WHITE)
void main() {
  if (coverage() <= 0.0) discard;
  o_color = shade();
}

#else
void main() { o_color = shade() * (coverage() * u_blend[3].x); }
#endif
