#include "render/blending.hpp"

namespace offstage::render {
namespace {

using draw::Factor;

struct FactorFacts {
  GLenum name;
  bool reads_source;
  bool reads_destination;
  std::array<float, 3> weights{1, 0, 0};
};

FactorFacts facts_of(Factor factor) {
  switch (factor) {
    case Factor::zero: return {GL_ZERO, false, false, {0, 0, 0}};
    case Factor::one: return {GL_ONE, false, false};
    case Factor::src_color: return {GL_SRC_COLOR, true, false, {0, 1, 0}};
    case Factor::one_minus_src_color: return {GL_ONE_MINUS_SRC_COLOR, true, false, {1, -1, 0}};
    case Factor::src_alpha: return {GL_SRC_ALPHA, true, false, {0, 0, 1}};
    case Factor::one_minus_src_alpha: return {GL_ONE_MINUS_SRC_ALPHA, true, false, {1, 0, -1}};
    case Factor::dst_alpha: return {GL_DST_ALPHA, false, true};
    case Factor::one_minus_dst_alpha: return {GL_ONE_MINUS_DST_ALPHA, false, true};
    case Factor::dst_color: return {GL_DST_COLOR, false, true};
    case Factor::one_minus_dst_color: return {GL_ONE_MINUS_DST_COLOR, false, true};
    case Factor::src_alpha_saturate: break;
  }
  return {GL_SRC_ALPHA_SATURATE, true, true};
}

bool keeps_what_is_left(Factor dst) {
  return dst == Factor::one || dst == Factor::one_minus_src_alpha || dst == Factor::one_minus_src_color;
}

}  // namespace

bool fades_with_source(const draw::Blend& blend) {
  return blend.multiplies || (!facts_of(blend.src).reads_source && keeps_what_is_left(blend.dst));
}

bool mixes_in_shader(const draw::Blend& blend) {
  return blend.src != Factor::src_alpha_saturate && !facts_of(blend.dst).reads_destination;
}

bool keeps_opaque(const draw::Blend& blend) {
  return blend.multiplies || blend.dst == Factor::one || (blend.src == Factor::one && keeps_what_is_left(blend.dst));
}

bool can_overflow(const draw::Blend& blend) {
  if (blend.multiplies || blend.src == Factor::zero || blend.dst == Factor::zero) return false;
  return blend.dst != Factor::one_minus_src_alpha && blend.dst != Factor::one_minus_src_color;
}

std::array<float, 3> source_weights(Factor factor) { return facts_of(factor).weights; }

void set_factors(const GladGLContext& gl, const draw::Blend& blend, bool mixing) {
  if (blend == draw::Blend::replace() && !mixing) {
    gl.Disable(GL_BLEND);
    return;
  }
  gl.Enable(GL_BLEND);
  const FactorFacts source = facts_of(blend.src);
  if (mixing) {
    gl.BlendFunc(source.reads_destination ? source.name : GL_ONE, GL_SRC1_COLOR);
  } else {
    gl.BlendFunc(source.name, facts_of(blend.dst).name);
  }
}

}  // namespace offstage::render
