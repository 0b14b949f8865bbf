#include "render/soft_blend.hpp"
#include "image/avx2.hpp"

#include <cstring>

#include "image/alpha.hpp"
#include "render/blending.hpp"

namespace offstage::render {
namespace {

using draw::Blend;
using draw::Factor;

constexpr Plane whole_shares = [] {
  Plane shares{};
  shares.fill(1);
  return shares;
}();

}  // namespace

bool SoftBlend::can_take(const Blend& blend) {
  return blend.src != Factor::src_alpha_saturate && blend.dst != Factor::src_alpha_saturate;
}

SoftBlend::Weights SoftBlend::weights_of(Factor factor) {
  switch (factor) {
    case Factor::one: return {1, 0, 0, 0, 0};
    case Factor::src_color: return {0, 1, 0, 0, 0};
    case Factor::one_minus_src_color: return {1, -1, 0, 0, 0};
    case Factor::src_alpha: return {0, 0, 1, 0, 0};
    case Factor::one_minus_src_alpha: return {1, 0, -1, 0, 0};
    case Factor::dst_color: return {0, 0, 0, 1, 0};
    case Factor::one_minus_dst_color: return {1, 0, 0, -1, 0};
    case Factor::dst_alpha: return {0, 0, 0, 0, 1};
    case Factor::one_minus_dst_alpha: return {1, 0, 0, 0, -1};
    default: return {};
  }
}

void SoftBlend::take(const Blend& blend, bool shares_in_colors) {
  blend_ = blend;
  shares_in_colors_ = shares_in_colors;
  // CSS's multiply is the product, and each side itself where the other is absent.
  source_ = blend.multiplies ? Weights{1, 0, 0, 1, -1} : weights_of(blend.src);
  destination_ = weights_of(blend.multiplies ? Factor::one_minus_src_alpha : blend.dst);
}

void SoftBlend::lay(const Planes& colors, const float* shares, std::span<image::Rgba8> pixels) {
  const int count = in_whole_lanes(static_cast<int>(pixels.size()));
  if (blend_ == Blend::normal()) {
    image::with_simd(simd_, [&] { pack(colors, shares, count); });
    image::overlay(pixels, reinterpret_cast<const image::Rgba8*>(packed_.data()), simd_);
    return;
  }
  if (blend_ == Blend::replace() && shares == nullptr) {
    image::with_simd(simd_, [&] { pack(colors, nullptr, count); });
  } else {
    std::memcpy(packed_.data(), pixels.data(), pixels.size_bytes());
    image::with_simd(simd_, [&] { mix(colors, shares != nullptr ? shares : whole_shares.data(), count); });
  }
  std::memcpy(pixels.data(), packed_.data(), pixels.size_bytes());
}

void SoftBlend::pack(const Planes& colors, const float* shares, int count) {
  if (shares == nullptr) {
#pragma omp simd
    for (int i = 0; i < count; ++i) packed_[i] = packed(colors[0][i], colors[1][i], colors[2][i], colors[3][i]);
    return;
  }
#pragma omp simd
  for (int i = 0; i < count; ++i) {
    const float share = shares[i];
    packed_[i] = packed(colors[0][i] * share, colors[1][i] * share, colors[2][i] * share, colors[3][i] * share);
  }
}

/// Where it gives the same, the share fades the source, as GL has it do; otherwise it fades the blend's result.
void SoftBlend::mix(const Planes& colors, const float* shares, int count) {
  const bool fades_source = fades_with_source(blend_);
  const float* gains = fades_source ? shares : whole_shares.data();
  const float* const effects = fades_source ? whole_shares.data() : shares;
  if (shares_in_colors_) {
#pragma omp simd
    for (int i = 0; i < count; ++i) gains_[i] = gains[i] / max(shares[i], 1e-6F);
    gains = gains_.data();
  }
  // A sum that overflows is faded first if the shader would mix it, and stopped first if GL would.
  const float ceiling = mixes_in_shader(blend_) ? 2 : 1;
  const Weights from = source_;
  const Weights to = destination_;
  for (unsigned channel = 0; channel < mixed_.size(); ++channel) {
#pragma omp simd
    for (int i = 0; i < count; ++i) {
      const float source = min(colors[channel][i] * gains[i], 1);
      const float source_alpha = min(colors[3][i] * gains[i], 1);
      const float there = unpacked(packed_[i], channel);
      const float alpha = unpacked(packed_[i], 3);
      const float result =
          source * (from[0] + from[1] * source + from[2] * source_alpha + from[3] * there + from[4] * alpha) +
          there * (to[0] + to[1] * source + to[2] * source_alpha + to[3] * there + to[4] * alpha);
      mixed_[channel][i] = there + (min(result, ceiling) - there) * effects[i];
    }
  }
  pack(mixed_, nullptr, count);
}

}  // namespace offstage::render
