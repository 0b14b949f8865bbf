// Water rises by its speed. iChannel0 is its last height, and iChannel1 its speed now.
void mainImage(out vec4 fragColor, in vec2 fragCoord) {
  vec2 uv = fragCoord / iResolution.xy;
  fragColor = 0.999 * texture(iChannel0, uv) + texture(iChannel1, uv);
}
