uniform vec4 color;
uniform float share;

vec4 effect(vec2 uv) { return uv.x < share ? color : source(uv); }
