# offstage_embed(TARGET HEADER path NAMESPACE name FILES file...)
#
# Builds files of any kind and size into TARGET. The header, which only TARGET's sources can include, declares a
# std::string_view for each, named after the file with `_` for all but letters and digits:
#
#   offstage_embed(offstage_render HEADER render/glsl.hpp NAMESPACE offstage::render::glsl FILES shaders/quad.vert)
#
# gives `offstage::render::glsl::quad_vert` in "render/glsl.hpp". The bytes are aligned to 16 and followed by a zero.
# Call it in the folder that defines TARGET, with files that exist by then. Editing one rebuilds one small object,
# not the header's users.
function(offstage_embed target)
  cmake_parse_arguments(EMBED "" "HEADER;NAMESPACE" "FILES" ${ARGN})
  set(declarations "")
  set(definitions "")
  set(paths "")
  foreach(file IN LISTS EMBED_FILES)
    cmake_path(ABSOLUTE_PATH file NORMALIZE OUTPUT_VARIABLE path)
    cmake_path(GET path FILENAME name)
    string(MAKE_C_IDENTIFIER "${name}" name)
    string(MAKE_C_IDENTIFIER "${EMBED_NAMESPACE}_${name}" symbol)
    list(APPEND paths "${path}")
    # A compiler cache does not see the files that the assembler includes, so their digests go into the source.
    file(SHA1 "${path}" digest)
    string(APPEND declarations "extern const std::string_view ${name};\n")
    string(APPEND definitions "asm(R\"embed(
  .pushsection .rodata
  .balign 16
  .globl ${symbol}_begin, ${symbol}_end
  .hidden ${symbol}_begin, ${symbol}_end
${symbol}_begin:
  .incbin \"${path}\" /* ${digest} */
${symbol}_end:
  .byte 0
  .popsection
)embed\");
extern \"C\" const char ${symbol}_begin[], ${symbol}_end[];
[[gnu::init_priority(101)]] const std::string_view ${name}(${symbol}_begin, ${symbol}_end);
")
  endforeach()

  set(folder "${CMAKE_CURRENT_BINARY_DIR}/embedded")
  set(source "${folder}/${EMBED_HEADER}.cpp")
  file(CONFIGURE OUTPUT "${folder}/${EMBED_HEADER}" @ONLY CONTENT
    "#pragma once\n\n#include <string_view>\n\nnamespace @EMBED_NAMESPACE@ {\n@declarations@}\n")
  file(CONFIGURE OUTPUT "${source}" @ONLY CONTENT
    "#include \"@EMBED_HEADER@\"\n\nnamespace @EMBED_NAMESPACE@ {\n@definitions@}\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${paths})
  target_sources(${target} PRIVATE "${source}")
  target_include_directories(${target} PRIVATE "${folder}")
endfunction()
