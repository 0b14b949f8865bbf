#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/digest.hpp"
#include "base/error.hpp"

namespace offstage::draw {

/// A user's GLSL file with its defines, ready to go between the renderer's own lines.
struct ShaderCode {
  /// Whether it defines `effect` or `mainImage`.
  enum class Dialect : std::uint8_t { effect, shadertoy };

  /// Lines of `text` that lie in a row in one file.
  struct Stretch {
    int first_line = 1;
    Place origin;  ///< Of that line.
  };

  /// Follows each name of the user's that only desktop GLSL reserves.
  static constexpr std::string_view name_suffix = "_offstage";

  std::string file;                ///< What messages call it.
  std::vector<Stretch> stretches;  ///< Rising. Before the first, the lines are the file's own.
  Dialect dialect = Dialect::effect;
  int entry_line = 1;                 ///< Where that function is defined.
  bool reads_source = false;          ///< Whether it names `source` or `iChannel0`.
  bool reads_mipmaps = false;         ///< Whether it asks a sampler for a level by number or by gradient.
  std::string extensions;             ///< Its `#extension` lines, which must come before any declaration.
  std::string preamble;               ///< The given uniforms that it uses and does not declare, and the defines.
  std::string text;                   ///< Line for line as in the file, with its includes in place.
  std::vector<std::string> uniforms;  ///< The names of all that can be given a value or an input.
  Digest digest;                      ///< Of all but the files' names.

  /// Where a line of `text` was written.
  Place place_of(int line) const {
    const auto next = std::ranges::upper_bound(stretches, line, {}, &Stretch::first_line);
    if (next == stretches.begin()) return {.file = file, .line = line};
    const auto& [first_line, origin] = *(next - 1);
    return {.file = origin.file, .line = origin.line + line - first_line};
  }
};

using ShaderCodes = std::vector<std::shared_ptr<const ShaderCode>>;

}  // namespace offstage::draw
