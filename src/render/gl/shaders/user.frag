// What stands before a user's shader. Its matrices are affine maps.
uniform mat3x2 offstage_to_uv;     // From a pixel of the target.
uniform mat3x2 offstage_to_coord;  // From a pixel of the target to the box's own.
uniform vec4 offstage_reached;     // The uv of the edges of what is drawn.
uniform vec2 offstage_pixels;      // In a unit of uv, square to those edges.
uniform bool offstage_fills_buffer;

layout(location = 0) out vec4 offstage_color;

vec2 offstage_uv() { return offstage_to_uv * vec3(gl_FragCoord.xy, 1.0); }
vec4 offstage_coord() { return vec4(offstage_to_coord * vec3(gl_FragCoord.xy, 1.0), 0.5, 1.0); }

// How far inside each edge it lies, in pixels.
vec4 offstage_depths(vec2 uv) { return vec4(uv - offstage_reached.xy, offstage_reached.zw - uv) * offstage_pixels.xyxy; }

#ifdef OFFSTAGE_SOURCE
uniform sampler2D offstage_source;
uniform mat3x2 offstage_to_source;  // From uv.

vec4 source(vec2 uv) {
  vec2 place = offstage_to_source * vec3(uv, 1.0);
  // A pixel that an edge crosses has its centre up to 0.71 outside. The slack keeps uv 0 and 1 inside.
  bool inside = all(lessThan(abs(place - 0.5), vec2(0.500001))) && all(greaterThan(offstage_depths(uv), vec4(-0.75)));
  return inside ? textureLod(offstage_source, place, 0.0) : vec4(0.0);
}
#endif

vec4 offstage_as_color(vec4 color) {
#ifdef OFFSTAGE_SHADERTOY
  color.a = 1.0;
#endif
  // A compiler may take isnan() to be false, and clamp() may make anything of a NaN.
  bvec4 not_a_number = greaterThan(floatBitsToUint(color) & 0x7fffffffu, uvec4(0x7f800000u));
  color = clamp(mix(color, vec4(0.0), not_a_number), 0.0, 1.0);
  color.rgb = min(color.rgb, color.a);

  // Edges limit alpha and do not multiply it, as the source's own are antialiased already.
  vec4 shares = clamp(offstage_depths(offstage_uv()) + 0.5, 0.0, 1.0);
  float most = (shares.x + shares.z - 1.0) * (shares.y + shares.w - 1.0);
#ifdef OFFSTAGE_SOURCE
  if (most < color.a) most = max(most, source(offstage_uv()).a);
#endif
  return color.a > most + 1e-3 ? color * (most / color.a) : color;
}

void offstage_store(vec4 result) { offstage_color = offstage_fills_buffer ? result : offstage_as_color(result); }

#define gl_FragCoord offstage_coord()
#ifdef OFFSTAGE_SHADERTOY
#define dFdy(value) (-dFdy(value))
#endif
