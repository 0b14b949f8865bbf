void mainImage(out vec4 color, in vec2 at) { color = 1.0 - texture(iChannel0, at / iResolution.xy); }
