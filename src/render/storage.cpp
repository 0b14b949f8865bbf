#include "render/storage.hpp"

#include "render/sampling.hpp"

namespace offstage::render {
namespace {

using draw::PixelFormat;

/// As TO_LEVELS in shaders/patch.frag reads them.
std::array<Float4, 5> level_values(draw::Storage storage) {
  const float dither = storage.dither ? 1 : 0;
  if (storage.format == PixelFormat::rgb5a1) return {{{31, 31, 31, 1}, {dither, 1, 0}}};
  if (storage.format == PixelFormat::rgb565) return {{{31, 63, 31, 1}, {dither, 0, 1}}};
  return {{{15, 15, 15, 15}, {dither, 0, 0}}};
}

}  // namespace

Surface stored(Painter& painter, const Surface& drawn, draw::Storage storage) {
  if (storage.format == PixelFormat::rgba8888) return painter.tile(drawn);
  const bool halves = storage.format == PixelFormat::rgba16f;
  Fill fill = fill_from(drawn);
  fill.verbatim.reset();
  fill.features = halves ? feature::to_halves : feature::to_levels;
  if (!halves) fill.shading.values = level_values(storage);
  Surface result = painter.exact(drawn.area, halves ? Format::rgba16f : Format::rgba8);
  painter.paint(result, fill, Cover::of(drawn.area), draw::Blend::replace());
  result.opaque = drawn.opaque || storage.format == PixelFormat::rgb565;
  return result;
}

}  // namespace offstage::render
