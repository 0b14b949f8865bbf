#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "passes/glsl/tokens.hpp"

namespace offstage::passes::glsl {

/// A uniform, or one member of a uniform struct: `light.color`, `lights[1].color`.
struct Uniform {
  std::string name;
  std::string type;  ///< Of one element.
  bool is_array = false;
  std::size_t length = 0;  ///< Of an array; 0 if only the driver can work it out.
  bool has_initialiser = false;
  int line = 0;
};

/// What stands at the top level of a file.
struct Declarations {
  std::vector<Uniform> uniforms;
  std::map<std::string, int> functions;  ///< The line at which each is defined.
  int varying_line = 0;                  ///< Of a value that it expects from a vertex shader, or 0.
  std::set<std::string_view> mentioned;  ///< The identifiers outside the declarations of uniforms.
};

Declarations declarations_in(Tokens code);

}  // namespace offstage::passes::glsl
