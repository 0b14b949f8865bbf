vec4 effect(vec2 uv) { return source(uv) + 0.4 * source(uv - 10.0 / u_size) * (1.0 - source(uv).a); }
