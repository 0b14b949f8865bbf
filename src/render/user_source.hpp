#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "draw/shader_code.hpp"

namespace offstage::render {

/// The whole fragment shader: the user's text between the renderer's own.
std::string fragment_source(const draw::ShaderCode& code);

/// The errors in a driver's log of that source, at the user's lines. There is at least one. They name no file.
std::vector<Diagnostic> errors_in_log(std::string_view log, const draw::ShaderCode& code);

}  // namespace offstage::render
