// A ball of glass, for a backdrop. It bends blue more than red.
uniform float zoom;
uniform float fringe = 0.03;

vec4 effect(vec2 uv) {
  vec2 p = uv * 2.0 - 1.0;
  float rim = min(dot(p, p), 1.0);
  vec2 bent = 0.5 * p * mix(1.0 / zoom, 1.15, rim * rim);
  vec3 color = vec3(source(0.5 + bent * (1.0 - fringe * rim)).r, source(0.5 + bent).g,
                    source(0.5 + bent * (1.0 + fringe * rim)).b);
  color *= 1.0 - 0.3 * pow(rim, 6.0);
  float shine = smoothstep(0.45, 0.8, rim) * (1.0 - smoothstep(0.8, 0.9, rim)) * pow(max(dot(p, vec2(-0.6, -0.8)), 0.0), 6.0);
  return vec4(mix(color, vec3(1.0), 0.06 + shine), 1.0);
}
