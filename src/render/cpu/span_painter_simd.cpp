#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <optional>
#include <tuple>
#include <type_traits>

#include "base/highway.hpp"
#include "base/overloaded.hpp"
#include "render/blending.hpp"
#include "render/cpu/span_painter.hpp"
#include "render/cpu/texture.hpp"
#include "render/slope.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/span_painter_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include <utility>

// clang-format off
#include "render/cpu/lanes-inl.hpp"
#include "render/cpu/sampler-inl.hpp"
#include "render/cpu/shader-inl.hpp"
#include "render/cpu/upright_sampler-inl.hpp"
#include "render/cpu/blend_bytes-inl.hpp"
#include "render/cpu/blend_floats-inl.hpp"
// clang-format on

// There are two pipelines, of whole numbers and of floats. The command and the target's format alone choose.
HWY_BEFORE_NAMESPACE();
namespace offstage::render::cpu::HWY_NAMESPACE {

/// Gives `work` each run of each span, its pixels, and its levels if it has any. `work` may use whole vectors.
template <class Pixel, class Work>
HWY_INLINE void for_each_run(const Surface& target, Pixel* corner, const PixelRect& area,
                             std::span<const raster::Span> spans, const Work& work) {
  const PixelRect viewport = target.viewport;
  constexpr std::size_t cache_line = 64;
  Chunk<Pixel> copy;
  for (const raster::Span& span : spans) {
    Pixel* const row = corner + std::ptrdiff_t{area.y + span.y - viewport.y} * viewport.width;
    // A small shape's next rows are far apart in memory, and seldom in the nearest cache.
    const Pixel* const below = row + std::ptrdiff_t{2} * viewport.width + (area.x + span.x - viewport.x);
    for (const int line : {0, 1, 2}) __builtin_prefetch(below + line * (cache_line / sizeof(Pixel)));
    for (int done = 0; done < span.length; done += chunk) {
      const Run run{area.x + span.x + done, area.y + span.y, std::min(span.length - done, chunk)};
      Pixel* const pixels = row + (run.x - viewport.x);
      // A vector that passed the row's end would touch the next, which may be another thread's.
      const bool has_room = run.x + run.padded() <= viewport.right();
      if (!has_room) std::fill_n(std::copy_n(pixels, run.count, copy.data()), run.padded() - run.count, Pixel{});
      work(run, has_room ? pixels : copy.data(), span.levels != nullptr ? span.levels + done : nullptr, span.level);
      if (!has_room) std::copy_n(copy.data(), run.count, pixels);
    }
  }
}

HWY_NOINLINE void paint_solid_bytes(const Surface& target, const DrawCommand& command, ByteBlend blend,
                                    std::span<const raster::Span> spans) {
  const ByteBlender blender(blend, std::get<Solid>(command.shade).color);
  for_each_run(target, MemoryTexture::of(*target.texture).bytes().pixels().data(), command.coverage.area, spans,
               [&](const Run& run, image::Rgba8* pixels, const std::uint8_t* levels, std::uint8_t level) HWY_ATTR {
                 levels != nullptr ? blender.blend<false, true>(nullptr, levels, level, run.count, pixels)
                                   : blender.blend<false, false>(nullptr, levels, level, run.count, pixels);
               });
}

HWY_NOINLINE void paint_bytes(const Surface& target, const DrawCommand& command, ByteBlend blend, Shader& shader,
                              std::span<const raster::Span> spans) {
  const ByteBlender blender(blend, shader.tint_of_bytes());
  Chunk<image::Rgba8> shaded;
  for_each_run(target, MemoryTexture::of(*target.texture).bytes().pixels().data(), command.coverage.area, spans,
               [&](const Run& run, image::Rgba8* pixels, const std::uint8_t* levels, std::uint8_t level)
                   HWY_ATTR { blender.blend(shader.bytes(run, shaded), levels, level, run.count, pixels); });
}

HWY_NOINLINE void paint_upright(const Surface& target, const DrawCommand& command, ByteBlend blend,
                                std::span<const raster::Span> spans) {
  const auto& source = std::get<Sampled>(command.shade);
  const PixelRect& area = command.coverage.area;
  const ByteBlender blender(blend, source.tint);
  image::Rgba8* const corner = MemoryTexture::of(*target.texture).bytes().pixels().data();
  Chunk<image::Rgba8> shaded;
  for (int left = 0; left < area.width; left += chunk) {
    UprightSampler sampler(source, area.x + left, std::min(chunk, area.width - left));
    for (const raster::Span& span : spans) {
      const raster::Span part = span.between(left, left + chunk);
      if (part.length <= 0) continue;
      for_each_run(target, corner, area, {&part, 1},
                   [&](const Run& run, image::Rgba8* pixels, const std::uint8_t* levels, std::uint8_t level) HWY_ATTR {
                     sampler.look_up(run, shaded.data());
                     blender.blend(shaded.data(), levels, level, run.count, pixels);
                   });
    }
  }
}

/// The rows of a small sprite are short, so several are looked up at once.
HWY_NOINLINE void paint_short_rows(const Surface& target, const DrawCommand& command, ByteBlend blend,
                                   std::span<const raster::Span> spans) {
  const auto& source = std::get<Sampled>(command.shade);
  const PixelRect& area = command.coverage.area;
  const Sampler sampler(source);
  const ByteBlender blender(blend, source.tint);
  image::Rgba8* const corner = MemoryTexture::of(*target.texture).bytes().pixels().data();
  Places places;
  Chunk<image::Rgba8> shaded;
  while (!spans.empty()) {
    std::size_t taken = 0;
    int count = 0;
    for (; taken < spans.size() && count + spans[taken].length + 2 * lanes <= chunk; ++taken) {
      const raster::Span& span = spans[taken];
      find_places(source.to_texels, {area.x + span.x, area.y + span.y, span.length}, places, count);
      count += span.length;
    }
    store(all(0), &places.u[count]);
    store(all(0), &places.v[count]);
    store(hn::Zero(PixelTag()), &shaded[count]);
    sampler.look_up(places, count, shaded.data());
    const image::Rgba8* next = shaded.data();
    for_each_run(target, corner, area, spans.first(taken),
                 [&](const Run& run, image::Rgba8* pixels, const std::uint8_t* levels, std::uint8_t level) HWY_ATTR {
                   blender.blend(std::exchange(next, next + run.count), levels, level, run.count, pixels);
                 });
    spans = spans.subspan(taken);
  }
}

/// The coverage is the silhouette's alpha, and is taken back out of the colours.
HWY_NOINLINE void take_silhouette(Shader& silhouette, const Run& run, ColorChunk& colors, Chunk<float>& coverage) {
  const ColorChunk& shape = silhouette.colors(run);
  for (int i = 0; i < run.count; i += lanes) {
    store(load(&coverage[i]) * shape[i].alpha, &coverage[i]);
    colors.set(i, clamped(colors[i] * (all(1) / hn::Max(shape[i].alpha, all(1e-6F)))));
  }
}

template <class Pixel>
HWY_NOINLINE void paint_floats(const Surface& target, Pixel* corner, const DrawCommand& command, Shader& shader,
                               std::span<const raster::Span> spans) {
  const Coverage& own = command.coverage;
  Shade shape;
  if (const auto* silhouette = std::get_if<Coverage::Silhouette>(&own.shape)) {
    shape = mapped({.texture = silhouette->texture, .region = PixelRect::of(own.area.size())},
                   Affine::translation(-own.area.rect().origin()));
  }
  Shader silhouette(shape, {});
  Chunk<float> coverage;
  for_each_run(target, corner, own.area, spans,
               [&](const Run& run, Pixel* pixels, const std::uint8_t* levels, std::uint8_t level) HWY_ATTR {
                 for (int i = 0; i < run.count; i += lanes) {
                   const Floats covered =
                       levels != nullptr ? as_floats(hn::BitCast(IntTag(), load_levels(levels + i))) : all(level);
                   store(hn::IfThenElseZero(hn::FirstN(FloatTag(), run.count - i), covered / all(255) * all(own.gain)),
                         &coverage[i]);
                 }
                 ColorChunk& colors = shader.colors(run);
                 if (std::holds_alternative<Sampled>(shape)) take_silhouette(silhouette, run, colors, coverage);
                 blend_floats(command.blend, colors, coverage, run.count, pixels);
               });
}

void paint_in_lanes(const Surface& target, const DrawCommand& command, std::span<const RampSegment> segments,
                    std::span<const raster::Span> spans) {
  MemoryTexture& texture = MemoryTexture::of(*target.texture);
  const bool suits_bytes = texture.format() == Format::rgba8 && command.coverage.gain == 1 &&
                           !std::holds_alternative<Coverage::Silhouette>(command.coverage.shape);
  const std::optional<ByteBlend> blend = suits_bytes ? byte_blend_of(command.blend) : std::nullopt;
  if (blend && std::holds_alternative<Solid>(command.shade)) return paint_solid_bytes(target, command, *blend, spans);
  if (const auto* source = std::get_if<Sampled>(&command.shade); source != nullptr && blend) {
    if (UprightSampler::suits(*source)) return paint_upright(target, command, *blend, spans);
    const bool is_small = command.coverage.area.width <= chunk / 2 && source->texture->format() == Format::rgba8;
    if (is_small && !source->to_texels.keeps_axes()) return paint_short_rows(target, command, *blend, spans);
  }
  Shader shader(command.shade, segments);
  if (blend) return paint_bytes(target, command, *blend, shader, spans);
  if (texture.format() == Format::rgba8)
    return paint_floats(target, texture.bytes().pixels().data(), command, shader, spans);
  paint_floats(target, texture.floats().data(), command, shader, spans);
}

}  // namespace offstage::render::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace offstage::render::cpu {

std::vector<RampSegment> segments_of(const Ramp& ramp) {
  constexpr float endless = std::numeric_limits<float>::infinity();
  const auto color_of = [&](const draw::Gradient::Stop& stop) {
    Float4 color = premultiplied(stop.color);
    for (std::size_t i = 0; i < color.size(); ++i) color[i] *= ramp.tint[i];
    return color;
  };
  std::vector<RampSegment> segments{{.start = -endless, .color = color_of(ramp.gradient->stops.front())}};
  for (const draw::Gradient::Stop& stop : ramp.gradient->stops) {
    const auto offset = static_cast<float>(stop.offset);
    const Float4 color = color_of(stop);
    RampSegment& last = segments.back();
    last.end = offset;
    if (segments.size() > 1 && offset - last.start > 1e-20F) {
      for (std::size_t i = 0; i < color.size(); ++i) last.slope[i] = (color[i] - last.color[i]) / (offset - last.start);
    }
    segments.push_back({offset, endless, offset, color});
  }
  return segments;
}

void paint_spans(const Surface& target, const DrawCommand& command, std::span<const RampSegment> segments,
                 std::span<const raster::Span> spans, Simd simd) {
  OFFSTAGE_DISPATCH(simd, paint_in_lanes)(target, command, segments, spans);
}

}  // namespace offstage::render::cpu
#endif
