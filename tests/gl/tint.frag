#version 330 core
uniform float red;
out vec4 color;
void main() { color = vec4(red, 0.2, 0.4, 1); }
