#include "render/soft_blend.hpp"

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
  const Weights from = source_;
  const Weights to = destination_;
  const float fades_source = fades_with_source(blend_) ? 1 : 0;
  const float undoes_share = shares_in_colors_ ? 1 : 0;
#pragma omp simd
  for (int i = 0; i < count; ++i) {
    const float share = shares[i];
    const float gain = (fades_source > 0 ? share : 1) / (undoes_share > 0 ? most(share, 1e-6F) : 1);
    const float effect = fades_source > 0 ? 1 : share;
    const std::uint32_t pixel = packed_[i];
    const float source_alpha = least(colors[3][i] * gain, 1);
    const float alpha = unpacked(pixel, 3);
    const float from_alphas = from[0] + from[2] * source_alpha + from[4] * alpha;
    const float to_alphas = to[0] + to[2] * source_alpha + to[4] * alpha;
    const auto blended = [&](unsigned channel) {
      const float source = least(colors[channel][i] * gain, 1);
      const float there = unpacked(pixel, channel);
      const float result = source * (from_alphas + from[1] * source + from[3] * there) +
                           there * (to_alphas + to[1] * source + to[3] * there);
      return there + (least(result, 1) - there) * effect;
    };
    packed_[i] = packed(blended(0), blended(1), blended(2), blended(3));
  }
}

}  // namespace offstage::render
