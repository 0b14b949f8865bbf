#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "assets/library.hpp"
#include "draw/shader_code.hpp"
#include "passes/glsl/preprocessor.hpp"

namespace offstage::passes {

/// A shader's file with its includes in place.
struct ShaderText {
  std::string text;  ///< UTF-8, with lines that end in LF.
  std::vector<draw::ShaderCode::Stretch> stretches;
  std::vector<assets::File> files;  ///< Its own first.
};

/// Follows each `#include "file"` in the branches that are taken, from the folder of the file that holds it.
ShaderText read_with_includes(assets::Library& library, const std::filesystem::path& path,
                              const glsl::Defines& defines);

}  // namespace offstage::passes
