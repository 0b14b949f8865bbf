// Places a primitive's corners. The attributes are those of DrawBatch::Vertex.
layout(location = 0) in vec4 a_place;
layout(location = 1) in vec4 a_color;
layout(location = 2) in vec4 a_lookup;
layout(location = 3) in vec4 a_region;
layout(location = 4) in vec4 a_edges;

// AT gives a location where this stage is linked apart from the next.
AT(0) noperspective out vec2 v_mask;
AT(1) noperspective out vec4 v_color;
AT(2) noperspective out vec2 v_uv;
AT(3) flat out vec2 v_spread;
AT(4) flat out vec4 v_region;
AT(5) noperspective out vec4 v_edges;
#ifdef SEPARATE
out gl_PerVertex { vec4 gl_Position; };
#endif

void main() {
  gl_Position = vec4(a_place.xy, 0.0, 1.0);
  v_mask = a_place.zw;
  v_color = a_color;
  v_uv = a_lookup.xy;
  v_spread = a_lookup.zw;
  v_region = a_region;
  v_edges = a_edges;
}
