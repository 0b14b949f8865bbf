#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "draw/shader_code.hpp"
#include "image/bitmap.hpp"
#include "render/surface.hpp"

namespace offstage::render::opengl {

/// The whole fragment shader: the user's text between the renderer's own.
std::string fragment_source(const draw::ShaderCode& code);

/// Whether it has a loop, or a function that may not return. It then marks the pixels for which that went wrong.
bool may_fail(const draw::ShaderCode& code);
/// Bad input if one of the pixels that it drew has such a mark.
void check_for_failure(std::span<const image::Rgba8> pixels, const draw::ShaderCode& code);
/// The same for the texels of a buffer.
void check_for_failure(std::span<const Float4> texels, const draw::ShaderCode& code);

/// The text with each of the user's names as the user wrote it.
std::string with_own_names(std::string_view text);

/// The errors in a driver's log of that source, at the lines of the code's text. There is at least one. They name no
/// file.
std::vector<Diagnostic> errors_in_log(std::string_view log, const draw::ShaderCode& code);

}  // namespace offstage::render::opengl
