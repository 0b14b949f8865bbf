#pragma once

#include <glad/gl.h>

#include <string_view>

#include "gl/context.hpp"

namespace offstage::gl {

/// The context's functions, without their prefix: `api(context).Clear(GL_COLOR_BUFFER_BIT)`.
const GladGLContext& api(const Context& context);

/// Throws, as the machine's fault, if GL has recorded an error. `doing` ends the message: "while drawing a layer".
void check_errors(const Context& context, std::string_view doing);

}  // namespace offstage::gl
