# Only the headers of EGL: it is opened at run time.
find_path(EGL_INCLUDE_DIR EGL/egl.h REQUIRED)
find_program(GLAD_PROGRAM glad REQUIRED)

# Without --reproducible, glad fetches the specification from the network.
set(glad ${CMAKE_CURRENT_BINARY_DIR}/glad)
add_custom_command(
  OUTPUT ${glad}/src/gl.c ${glad}/include/glad/gl.h
  COMMAND ${GLAD_PROGRAM} --quiet --reproducible --api gl:core=3.3 --extensions GL_ARB_separate_shader_objects
          --out-path ${glad} c --mx
  COMMENT "Generating the GL loader"
  VERBATIM)
add_library(offstage_glad STATIC ${glad}/src/gl.c)
target_include_directories(offstage_glad SYSTEM PUBLIC ${glad}/include)

offstage_part(gl USES base)
target_include_directories(offstage_gl SYSTEM PRIVATE ${EGL_INCLUDE_DIR})
target_link_libraries(offstage_gl PUBLIC offstage_glad)
