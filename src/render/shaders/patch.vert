// Places a patch's corners. The attributes are those of render::Vertex.
layout(location = 0) in vec4 a_place;
layout(location = 1) in vec4 a_color;
layout(location = 2) in vec4 a_lookup;
layout(location = 3) in vec4 a_region;
layout(location = 4) in vec4 a_edges;
layout(location = 5) in vec4 a_normals;
layout(location = 6) in vec2 a_radii;

noperspective out vec2 v_mask;
noperspective out vec4 v_color;
noperspective out vec2 v_uv;
flat out vec2 v_spread;
flat out vec4 v_region;
noperspective out vec4 v_edges;
flat out vec4 v_normals;
flat out vec2 v_radii;

void main() {
  gl_Position = vec4(a_place.xy, 0.0, 1.0);
  v_mask = a_place.zw;
  v_color = a_color;
  v_uv = a_lookup.xy;
  v_spread = a_lookup.zw;
  v_region = a_region;
  v_edges = a_edges;
  v_normals = a_normals;
  v_radii = a_radii;
}
