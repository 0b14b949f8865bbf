#pragma once

#include "draw/paint.hpp"

// What follows from a blend's arithmetic.
namespace offstage::render {

/// A factor as `constant` plus weights of the source's channel, its alpha, the destination's channel and its alpha.
struct FactorWeights {
  float constant = 0;
  float source = 0;
  float source_alpha = 0;
  float destination = 0;
  float destination_alpha = 0;
  bool saturates = false;  ///< Colours take min(source alpha, 1 − destination alpha) instead.

  constexpr bool reads_source() const { return source != 0 || source_alpha != 0 || saturates; }
  constexpr bool reads_destination() const { return destination != 0 || destination_alpha != 0 || saturates; }
};

constexpr FactorWeights weights_of(draw::Factor factor) {
  using enum draw::Factor;
  switch (factor) {
    case zero: return {};
    case one: return {1};
    case src_color: return {.source = 1};
    case one_minus_src_color: return {.constant = 1, .source = -1};
    case src_alpha: return {.source_alpha = 1};
    case one_minus_src_alpha: return {.constant = 1, .source_alpha = -1};
    case dst_alpha: return {.destination_alpha = 1};
    case one_minus_dst_alpha: return {.constant = 1, .destination_alpha = -1};
    case dst_color: return {.destination = 1};
    case one_minus_dst_color: return {.constant = 1, .destination = -1};
    case src_alpha_saturate: break;
  }
  return {.constant = 1, .saturates = true};
}

/// Whether it is 1 where the source is transparent, and falls evenly from there.
constexpr bool keeps_what_is_left(draw::Factor dst) {
  const FactorWeights weights = weights_of(dst);
  return weights.constant == 1 && !weights.reads_destination();
}

/// Whether fading the source fades the blend's effect alike, so that a transparent source changes nothing.
constexpr bool fades_with_source(const draw::Blend& blend) {
  return blend.mode != draw::BlendMode::factors ||
         (!weights_of(blend.src).reads_source() && keeps_what_is_left(blend.dst));
}

/// Whether colours may add up to more than 1, where floats must be held to it.
constexpr bool can_overflow(const draw::Blend& blend) {
  using enum draw::Factor;
  if (blend.mode != draw::BlendMode::factors || blend.src == zero || blend.dst == zero) return false;
  return blend.dst != one_minus_src_alpha && blend.dst != one_minus_src_color;
}

constexpr bool keeps_opaque(const draw::Blend& blend) {
  return blend.mode != draw::BlendMode::factors || blend.dst == draw::Factor::one ||
         (blend.src == draw::Factor::one && keeps_what_is_left(blend.dst));
}

}  // namespace offstage::render
