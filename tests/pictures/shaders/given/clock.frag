vec4 effect(vec2 uv) { return uv.x < u_time ? vec4(0.0, 0.0, 0.5, 1.0) : source(uv); }
