#pragma once

#include "draw/meter.hpp"
#include "gl/api.hpp"
#include "render/counts.hpp"

namespace offstage::render::opengl {

/// Runs `draw`, which takes a number of vertices, and counts it. Under a meter it also waits for the driver.
template <class Draw>
void draw_call(const GladGLContext& gl, Counts& counts, GLsizei vertices, const Draw& draw) {
  if (counts.meter != nullptr) {
    // A driver compiles at the first draw in each state. One that changes no pixel keeps that off the node's time.
    const draw::Meter::Span compiling(counts.meter, draw::Meter::Work::compiling);
    gl.Enable(GL_SCISSOR_TEST);
    gl.Scissor(0, 0, 0, 0);
    draw(3);
    gl.Disable(GL_SCISSOR_TEST);
  }
  draw(vertices);
  ++counts.draw_calls;
  if (counts.meter != nullptr) gl.Finish();
}

}  // namespace offstage::render::opengl
