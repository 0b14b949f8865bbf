vec4 effect(vec2 uv) {
  return source(uv).rgba;
}
