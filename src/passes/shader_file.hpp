#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "assets/library.hpp"
#include "draw/shader_code.hpp"
#include "passes/glsl/declarations.hpp"
#include "passes/glsl/preprocessor.hpp"

namespace offstage::passes {

/// Where a uniform's value comes from.
enum class Provider : std::uint8_t {
  scene,     ///< The pass's `uniforms` or `inputs`.
  usual,     ///< The same, but it is no mistake to leave it at 0.
  renderer,  ///< Sizes.
  time,
  frame,
  frame_rate,
  frame_time,
  date,
  sample_rate,
};

struct ShaderUniform : glsl::Uniform {
  Provider provider = Provider::scene;
  bool is_used = false;  ///< Whether the code names it anywhere but in its declaration.
};

/// What can be known of a shader without GL.
struct ShaderFile {
  std::shared_ptr<const draw::ShaderCode> code;
  std::vector<ShaderUniform> uniforms;  ///< Its own, and those that its dialect gives.
  std::vector<std::string> words;       ///< Sorted: every identifier in it.
};

struct LoadedShader {
  std::shared_ptr<const ShaderFile> content;
  std::vector<assets::File> files;  ///< Its own, and then those that it includes.
};

/// The defines are sound. Errors name the file.
LoadedShader load_shader(assets::Library& library, const std::filesystem::path& path, const glsl::Defines& defines);

}  // namespace offstage::passes
