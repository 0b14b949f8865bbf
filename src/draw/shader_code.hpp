#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/digest.hpp"

namespace offstage::draw {

/// A user's GLSL file with its defines, ready to go between the renderer's own lines.
struct ShaderCode {
  /// Whether it defines `effect` or `mainImage`.
  enum class Dialect : std::uint8_t { effect, shadertoy };

  std::string file;  ///< What messages call it.
  Dialect dialect = Dialect::effect;
  int entry_line = 1;                 ///< Where that function is defined.
  bool reads_source = false;          ///< Whether it names `source` or `iChannel0`.
  std::string extensions;             ///< Its `#extension` lines, which must come before any declaration.
  std::string preamble;               ///< The given uniforms that it uses and does not declare, and the defines.
  std::string text;                   ///< Line for line as in the file.
  std::vector<std::string> uniforms;  ///< The names of all that can be given a value or an input.
  Digest digest;                      ///< Of all but the file's name.
};

using ShaderCodes = std::vector<std::shared_ptr<const ShaderCode>>;

}  // namespace offstage::draw
