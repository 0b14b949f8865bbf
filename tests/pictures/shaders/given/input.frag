uniform sampler2D picture;

vec4 effect(vec2 uv) { return texture(picture, uv * 2.0); }
