#pragma once

#include <glad/gl.h>

// What is used of GL/osmesa.h. Mesa dropped OSMesa in 25.1, and the build must not need its header.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
using OSMesaContext = struct osmesa_context*;
using OSMESAproc = void (*)();

OSMesaContext OSMesaCreateContextAttribs(const int* attributes, OSMesaContext shared);
void OSMesaDestroyContext(OSMesaContext context);
OSMesaContext OSMesaGetCurrentContext();
OSMESAproc OSMesaGetProcAddress(const char* name);
GLboolean OSMesaMakeCurrent(OSMesaContext context, void* buffer, GLenum type, GLsizei width, GLsizei height);
}
// NOLINTEND(readability-identifier-naming)

namespace offstage::gl {

inline constexpr int osmesa_rgba = GL_RGBA;
inline constexpr int osmesa_format = 0x22;
inline constexpr int osmesa_depth_bits = 0x30;
inline constexpr int osmesa_profile = 0x33;
inline constexpr int osmesa_core_profile = 0x34;
inline constexpr int osmesa_context_major_version = 0x36;
inline constexpr int osmesa_context_minor_version = 0x37;

}  // namespace offstage::gl
