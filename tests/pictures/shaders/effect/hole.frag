vec4 effect(vec2 uv) {
  if (abs(uv.x - 0.5) < 0.25 && abs(uv.y - 0.5) < 0.25) discard;
  return source(uv);
}
