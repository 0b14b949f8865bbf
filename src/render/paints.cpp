#include "render/paints.hpp"

#include <algorithm>
#include <bit>

#include "base/error.hpp"

namespace offstage::render {
namespace {

using draw::Gradient;

constexpr std::size_t stops_budget = std::size_t{1} << 20;

/// To a space where `from` is the origin and `to` is (1, 0).
Affine to_gradient(const Gradient& gradient) {
  const Vec2 span = gradient.to - gradient.from;
  const Vec2 along = span / std::max(dot(span, span), 1e-300);
  return Affine{{along.x, -along.y}, {along.y, along.x}, {}} * Affine::translation(-gradient.from);
}

/// Both stops travel with the vertices, so that different gradients are drawn together.
Fill two_stops(const Gradient::Stop& first, const Gradient::Stop& second, const Color& tint) {
  const double scale = 1 / (second.offset - first.offset);
  return {.features = feature::two_stops,
          .color = premultiplied(first.color * tint),
          .region = premultiplied(second.color * tint),
          .spread = {static_cast<float>(scale), static_cast<float>(-first.offset * scale)}};
}

}  // namespace

Paints::Paints(const gl::Context& context, Painter& painter, Counts& counts)
    : context_(context), painter_(painter), counts_(counts), stops_(stops_budget) {}

Fill Paints::fill(const draw::Paint& paint, const Affine& to_item, const Color& tint) {
  if (const auto* color = std::get_if<Color>(&paint)) return Fill::solid(*color * tint);
  const Gradient& gradient = *std::get<std::shared_ptr<const Gradient>>(paint);
  const auto& stops = gradient.stops;
  if (stops.size() == 1) return Fill::solid(stops[0].color * tint);
  const bool one_ramp = stops.size() == 2 && stops[1].offset - stops[0].offset > 1e-3;
  Fill fill = one_ramp ? two_stops(stops[0], stops[1], tint) : many_stops(gradient, tint);
  if (gradient.kind == Gradient::Kind::radial) fill.features |= feature::radial;
  fill.to_uv = to_gradient(gradient) * to_item;
  fill.opaque = tint.alpha >= 1 && std::ranges::all_of(stops, [](const auto& stop) { return stop.color.alpha >= 1; });
  return fill;
}

Fill Paints::many_stops(const Gradient& gradient, const Color& tint) {
  const std::size_t count = gradient.stops.size();
  if (const int max = context_.driver().largest_side; count > static_cast<std::size_t>(max)) {
    throw bad_input("a gradient has {} stops; the limit is {}", count, max);
  }
  Hasher key;
  for (const auto& [offset, color] : gradient.stops) {
    key.add(offset).add(color.red).add(color.green).add(color.blue).add(color.alpha);
  }
  const Table& table = stops_.get(key.digest(), 2 * count * sizeof(Float4), [&] {
    painter_.flush();  // What is waiting may use a table that makes way for this one.
    std::vector<Float4> texels(2 * count);
    for (std::size_t i = 0; i < count; ++i) {
      texels[i] = premultiplied(gradient.stops[i].color);
      texels[count + i][0] = static_cast<float>(gradient.stops[i].offset);
    }
    const PixelSize size{static_cast<int>(count), 2};
    Texture made(context_, size, Format::rgba32f);
    made.write(PixelRect::of(size), texels.data(), size.width);
    ++counts_.uploads;
    return Table{std::move(texels), std::move(made)};
  });
  Fill fill{.features = feature::many_stops, .color = premultiplied(tint), .stops = table.texels};
  fill.shading.source = {&table.texture, draw::Filter::nearest};
  fill.shading.values[0][0] = static_cast<float>(std::bit_floor(count - 2));  // The first stride of a binary search.
  return fill;
}

}  // namespace offstage::render
