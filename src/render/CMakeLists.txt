offstage_part(render
  SOURCES atlas.cpp batch.cpp blending.cpp bounds.cpp compositor.cpp covers.cpp effects.cpp gaussian.cpp painter.cpp
          paints.cpp pictures.cpp polygon.cpp primitives.cpp programs.cpp renderer.cpp sampling.cpp surface.cpp
          texture.cpp
  USES base geometry image raster gl)
offstage_embed(offstage_render HEADER render/glsl.hpp NAMESPACE offstage::render::glsl
  FILES shaders/patch.vert shaders/patch.frag)

# A compiler cache does not see the files that the assembler includes, so their digests go on the command line.
set(digests "")
foreach(shader shaders/patch.vert shaders/patch.frag)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shader})
  file(SHA1 ${CMAKE_CURRENT_SOURCE_DIR}/${shader} digest)
  string(APPEND digests ${digest})
endforeach()
set_property(SOURCE ${CMAKE_CURRENT_BINARY_DIR}/embedded/render/glsl.hpp.cpp APPEND PROPERTY COMPILE_OPTIONS
  -frandom-seed=${digests})
