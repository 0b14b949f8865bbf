#include "passes/glsl/webgl.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include "draw/shader_code.hpp"

namespace offstage::passes::glsl {
namespace {

/// Types of later versions and of extensions.
bool is_desktop_type(std::string_view word) {
  if (word.starts_with("dmat")) return numbers_in_type(word.substr(1)) > 0;
  if (word.starts_with("iimage") || word.starts_with("uimage")) word.remove_prefix(1);
  return is_one_of(word, {"image2DRect", "imageCubeArray", "image2DMS", "image2DMSArray"});
}

}  // namespace

std::string extensions_for_webgl(const Preprocessed& text) {
  const bool packs = std::ranges::any_of(text.words, [](std::string_view word) {
    if (word.starts_with("un")) word.remove_prefix(2);
    return is_one_of(word, {"packHalf2x16", "packSnorm2x16", "packUnorm2x16"});
  });
  return packs ? "#extension GL_ARB_shading_language_packing : enable\n" : "";
}

std::string macros_for_webgl(const Preprocessed& text, const Defines& defines) {
  // The renderer has a macro of this name, which WebGL leaves free.
  std::string macros = text.defined.contains("dFdy") ? "#undef dFdy\n" : "";
  for (const std::string_view word : text.words) {
    if (text.defined.contains(word) || defines.contains(std::string(word))) continue;
    if (is_one_of(word, {"packed", "row_major"}) || (is_desktop_type(word) && text.extensions.empty())) {
      macros += fmt::format("#define {0} {0}{1}\n", word, draw::ShaderCode::name_suffix);
    } else if (is_one_of(word, {"gl_MaxVertexUniformVectors", "gl_MaxFragmentUniformVectors",
                                "gl_MaxVertexOutputVectors", "gl_MaxFragmentInputVectors"})) {
      macros += fmt::format("#define {} ({}Components / 4)\n", word, word.substr(0, word.find("Vectors")));
    } else if (is_one_of(word, {"gl_MinProgramTexelOffset", "gl_MaxProgramTexelOffset"})) {
      macros += fmt::format("#define {} ({})\n", word, word.starts_with("gl_Min") ? -8 : 7);  // What every GL allows.
    }
  }
  return macros;
}

}  // namespace offstage::passes::glsl
