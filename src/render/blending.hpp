#pragma once

#include <array>

#include "draw/paint.hpp"
#include "gl/api.hpp"

// How a blend is made to change a pixel only as far as it is covered.
namespace offstage::render {

/// Whether fading the source fades the blend's effect alike, so that a transparent source changes nothing.
bool fades_with_source(const draw::Blend& blend);
/// Whether the shader can work out what the destination is multiplied by, and so fade that too.
bool mixes_in_shader(const draw::Blend& blend);
bool keeps_opaque(const draw::Blend& blend);
/// Whether the result may be more than 1.
bool can_overflow(const draw::Blend& blend);

/// A factor as weights of one, the source's colour and its alpha. One that reads the destination is left to GL: 1.
std::array<float, 3> source_weights(draw::Factor factor);

/// Sets GL's factors. With `mixing`, the shader has applied those that it can.
void set_factors(const GladGLContext& gl, const draw::Blend& blend, bool mixing);

}  // namespace offstage::render
