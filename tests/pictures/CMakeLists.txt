# The goldens are the CPU's. A user's GLSL is as repeatable as its driver, and a 16-bit format may round the other way,
# by the step that each of those scenes gives as its own `max_delta`.
file(GLOB areas CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
list(REMOVE_ITEM areas CMakeLists.txt art formats shaders)
set(nearly --max-delta 3 --max-ratio 0.005)

offstage_add_golden_tests(pictures.cpu INPUTS ${areas} formats FLAGS --strict --renderer cpu --max-delta 0)
offstage_add_golden_tests(pictures.cpu.shaders INPUTS shaders FLAGS --strict --renderer cpu ${nearly})
foreach(backend IN LISTS backends)
  set(gl --strict --renderer gl --backend ${backend})
  offstage_add_golden_tests(pictures.${backend} INPUTS ${areas} shaders FLAGS ${gl} ${nearly})
  offstage_add_golden_tests(pictures.${backend}.formats INPUTS formats FLAGS ${gl} --max-ratio 0.005)
endforeach()
skip_without_osmesa(pictures.osmesa pictures.osmesa.formats)
