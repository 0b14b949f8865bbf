#include "render/gl/shading.hpp"

#include <bit>
#include <vector>

#include "base/overloaded.hpp"
#include "render/pixels.hpp"
#include "render/slope.hpp"

namespace offstage::render::opengl {
namespace {

using draw::Gradient;

constexpr std::size_t tables_budget = std::size_t{1} << 20;

Float4 pack(Vec2 a, Vec2 b) { return {narrowed(a.x), narrowed(a.y), narrowed(b.x), narrowed(b.y)}; }

Float4 tinted(const Color& color, const Float4& tint) {
  Float4 product = premultiplied(color);
  for (std::size_t i = 0; i < product.size(); ++i) product[i] *= tint[i];
  return product;
}

Shading shading_of(const Recolored& recolored) {
  Shading shading = opengl::shading_of(recolored.source);
  shading.features |= feature::recolored;
  for (std::size_t i = 0; i < recolored.matrix.rows.size(); ++i) {
    shading.uniforms.values[i % 5][i / 5] = narrowed(recolored.matrix.rows[i]);
  }
  return shading;
}

Shading shading_of(const Warped& warped) {
  Shading shading = opengl::shading_of(warped.source);
  shading.features |= feature::warped | (warped.map ? feature::displaced : 0);
  shading.to_uv = warped.to_box;
  shading.uniforms.displacement = {warped.map, draw::Filter::linear};
  shading.uniforms.values = {pack(warped.uv.x_axis, warped.uv.y_axis), pack(warped.uv.origin, warped.amount),
                             pack(warped.swing, warped.cycles), pack({warped.phase, 0}, warped.margin)};
  return shading;
}

/// It counts from the corner of the area, where floats are finest.
Shading shading_of(const Projected& projected, const PixelRect& area) {
  Shading shading = opengl::shading_of(projected.source);
  shading.features |= feature::projected;
  shading.to_uv = Affine::translation(-origin_of(area));
  const Homography map = projected.to_texels * Homography::of(Affine::translation(origin_of(area)));
  for (std::size_t i = 0; i < 9; ++i) shading.uniforms.values[i / 3][i % 3] = narrowed(map.rows[i / 3][i % 3]);
  shading.uniforms.values[3][0] = static_cast<float>(projected.taps);
  return shading;
}

}  // namespace

Shading shading_of(const Sampled& source) {
  Features features = feature::picture;
  if (source.filter == draw::Filter::nearest) features |= feature::nearest;
  if (source.wrap != draw::Wrap::clamp) features |= feature::wraps;
  if (source.spread != Vec2{}) features |= feature::spread;
  return {.features = features,
          .uniforms = {.source = {source.texture, source.filter, source.wrap}},
          .color = source.tint,
          .to_uv = source.to_texels,
          .region = pack(origin_of(source.region), source.region.size().vec()),
          .spread = {narrowed(source.spread.x), narrowed(source.spread.y)}};
}

Shadings::Shadings(const gl::Context& context, Counts& counts)
    : context_(context), counts_(counts), tables_(tables_budget) {}

Shading Shadings::of(const Shade& shade, const PixelRect& area) {
  return std::visit(Overloaded{
                        [](const Solid& solid) { return Shading{.color = solid.color}; },
                        [&](const Ramp& ramp) { return of(ramp); },
                        [](const Gouraud& gouraud) {
                          Shading shading = gouraud.source ? shading_of(*gouraud.source) : Shading{};
                          shading.corners = &gouraud;
                          return shading;
                        },
                        [&](const Projected& projected) { return shading_of(projected, area); },
                        [](const auto& other) { return shading_of(other); },
                    },
                    shade);
}

Shading Shadings::of(const Ramp& ramp) {
  const Gradient& gradient = *ramp.gradient;
  Shading shading{.color = ramp.tint, .to_uv = ramp.to_unit};
  if (gradient.kind == Gradient::Kind::radial) shading.features |= feature::radial;
  if (gradient.kind == Gradient::Kind::conic) shading.features |= feature::conic;
  if (gradient.spread == Gradient::Spread::repeat) shading.features |= feature::repeats;
  if (gradient.spread == Gradient::Spread::mirror) shading.features |= feature::mirrors;
  const auto& stops = gradient.stops;
  if (const double span = stops[1].offset - stops[0].offset; stops.size() == 2 && span > 1e-3) {
    // Both stops travel with the vertices, so that different gradients are drawn together.
    shading.features |= feature::two_stops;
    shading.color = tinted(stops[0].color, ramp.tint);
    shading.region = tinted(stops[1].color, ramp.tint);
    shading.spread = {narrowed(1 / span), narrowed(-stops[0].offset / span)};
    return shading;
  }
  shading.features |= feature::many_stops;
  shading.uniforms.source = {table_of(gradient)};
  shading.uniforms.values[0][0] =
      static_cast<float>(std::bit_floor(stops.size() - 2));  // A binary search's first stride.
  return shading;
}

std::shared_ptr<const Texture> Shadings::table_of(const Gradient& gradient) {
  const std::size_t count = gradient.stops.size();
  std::vector<Float4> texels(2 * count);
  for (std::size_t i = 0; i < count; ++i) {
    texels[i] = premultiplied(gradient.stops[i].color);
    texels[count + i][0] = static_cast<float>(gradient.stops[i].offset);
  }
  const ByteView bytes = raw_bytes(texels);
  return tables_.get(Digest::of(bytes), bytes.size(), [&] {
    const auto table = std::make_shared<GlTexture>(context_, PixelSize{static_cast<int>(count), 2}, Format::rgba32f);
    table->write(PixelRect::of(table->size()), texels.data(), table->size().width);
    ++counts_.uploads;
    return table;
  });
}

}  // namespace offstage::render::opengl
