vec4 effect(vec2 uv) { return vec4(uv, 0.0, 1.0); }
