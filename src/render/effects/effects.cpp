#include "render/effects/effects.hpp"

#include "base/error.hpp"
#include "base/limits.hpp"
#include "render/pixels.hpp"

namespace offstage::render {

using draw::Blend;
using Edge = draw::Blur::Edge;

/// A blur that would need too many pixels is drawn coarser, at this sigma.
constexpr double coarse_sigma = 48;

Vec2 Effects::pixel_sigma(Vec2 sigma, const Affine& to_pixels) { return rates(to_pixels * Affine::scaling(sigma)); }

bool Effects::is_separable(Vec2 sigma, const Affine& to_pixels) {
  const Vec2 a = to_pixels.x_axis * sigma.x;
  const Vec2 b = to_pixels.y_axis * sigma.y;
  return std::abs(a.x * a.y + b.x * b.y) <= 1e-4 * (dot(a, a) + dot(b, b));
}

Rect Effects::read_by_blur(const PixelRect& area, Vec2 sigma) {
  return area.rect().grown(sigma * blur_reach + Vec2{1, 1});
}

bool Effects::is_excessive(const Rect& needed, const PixelRect& area) {
  constexpr double always_fine = 1 << 22;
  const double pixels = needed.width() * needed.height();
  return !needed.empty() && (std::max(needed.width(), needed.height()) > limits::side ||
                             pixels > std::max(always_fine, 4.0 * static_cast<double>(area.size().area())));
}

Vec2 Effects::density_of(const Affine& to_pixels, const Rect& box, Vec2 coarseness) {
  const auto fit = [](double density, double side) {
    return side * density >= 1 ? std::round(side * density) / side : density;
  };
  return {fit(length(to_pixels.x_axis) / coarseness.x, box.width()),
          fit(length(to_pixels.y_axis) / coarseness.y, box.height())};
}

Surface Effects::run(Passes passes, const Affine& view, const PixelRect& area) const {
  if (area.empty()) return {};
  if (passes.empty()) return input_.draw(view, area);
  const auto map = PixelMap::of(compose(view, owner_.frame.to_pixels));
  if (!map) return {};
  if (++tools_.open_passes > limits::nested_passes) {
    throw bad_input("{} or more passes apply to one thing; the limit is {}", tools_.open_passes, limits::nested_passes);
  }
  const Request request{passes.first(passes.size() - 1), view, *map, area};
  Surface result = std::visit([&](const auto& pass) { return apply(pass, request); }, passes.back());
  --tools_.open_passes;
  result.area = intersection(result.area, area);
  return result;
}

/// Exactly `area` of what the pass is given.
Surface Effects::input(const Request& request, const PixelRect& area) const {
  return graphics_.fitted(run(request.before, request.view, area), area);
}

Rect Effects::input_bounds(const Request& request) const {
  if (owner_.behind != nullptr) return all_pixels.rect();
  const Rect extent = owner_.extent.after(request.before);
  if (extent.empty()) return {};
  return request.owner.to_pixels.bounds(extent).grown({1, 1});  // With the fringe of turned edges.
}

Surface Effects::apply(const draw::Blur& blur, const Request& request) const {
  const Affine& to_pixels = request.owner.to_pixels;
  const bool boxed = blur.edge == Edge::clamp && owner_.behind == nullptr;
  const Rect there = boxed ? to_pixels.bounds(owner_.extent.box) : input_bounds(request);
  const Rect needed = intersection(read_by_blur(request.area, pixel_sigma(blur.sigma, to_pixels)), there);
  if (needed.empty()) return {};

  Vec2 coarseness{1, 1};
  if (owner_.behind == nullptr && is_excessive(hull(needed, request.area.rect()), request.area)) {
    coarseness = {std::max(1.0, blur.sigma.x * length(to_pixels.x_axis) / coarse_sigma),
                  std::max(1.0, blur.sigma.y * length(to_pixels.y_axis) / coarse_sigma)};
  }
  const bool fits = boxed ? to_pixels.keeps_axes() : is_separable(blur.sigma, to_pixels);
  return fits && coarseness == Vec2{1, 1} ? blur_in_place(blur, request) : blur_aside(blur, request, coarseness);
}

Surface Effects::blur_in_place(const draw::Blur& blur, const Request& request) const {
  const Vec2 sigma = pixel_sigma(blur.sigma, request.owner.to_pixels);
  const Canvas* behind = owner_.behind;
  if (blur.edge == Edge::clamp && behind == nullptr) return blur_inside_box(sigma, request);
  const bool on_layer = behind != nullptr && behind->view == request.view;
  const PixelRect read = pixels_touched(intersection(read_by_blur(request.area, sigma), input_bounds(request)),
                                        on_layer ? behind->surface.area : all_pixels);
  if (read.empty()) return {};
  const auto edge = blur.edge == Edge::clamp ? image::BlurEdge::clamp : image::BlurEdge::transparent;
  return graphics_.blurred(input(request, on_layer ? read : hull(read, request.area)), sigma, edge);
}

Surface Effects::blur_inside_box(Vec2 sigma, const Request& request) const {
  const Rect box = request.owner.to_pixels.bounds(owner_.extent.box);
  const PixelRect read = pixels_touched(read_by_blur(request.area, sigma), all_pixels);
  // A pixel that the box only crosses is no edge to repeat: it would fade all that lies near it.
  const PixelRect inner = pixels_centred(box.grown({negligible * 2 - 0.5, negligible * 2 - 0.5}), read);
  const PixelRect outer = pixels_reached(box, read);
  Surface blurred = graphics_.blurred(input(request, inner.empty() ? outer : inner), sigma, image::BlurEdge::clamp);
  if (inner.empty() || inner == outer) return blurred;
  Surface result = graphics_.cleared(intersection(outer, request.area));
  graphics_.fill(result, {sampled(blurred), coverage_of({box, {}}, {}, result.area), Blend::normal()});
  return result;
}

/// Blurs along the owner's own axes, with pixels `coarseness` times as large, and brings the result back.
Surface Effects::blur_aside(const draw::Blur& blur, const Request& request, Vec2 coarseness) const {
  const Rect& box = owner_.extent.box;
  const bool boxed = blur.edge == Edge::clamp && owner_.behind == nullptr;
  const Vec2 density = density_of(request.owner.to_pixels, box, coarseness);
  Affine to_aside = Affine::scaling(density) * Affine::translation(-box.origin());
  const Vec2 middle = (to_aside * request.owner.to_item).point(request.area.rect().center());
  to_aside.origin = to_aside.origin - Vec2{std::round(middle.x), std::round(middle.y)};
  const auto map = PixelMap::of(to_aside);
  if (!map) return {};

  const Affine across = to_aside * request.owner.to_item;
  Rect wanted = across.bounds(request.area.rect());
  if (owner_.behind == nullptr) {
    const Rect reached = owner_.extent.after(request.before).grown(blur.sigma * blur_reach);
    wanted = intersection(wanted, to_aside.bounds(boxed ? box : reached));
  }
  const PixelRect area = pixels_touched(wanted.grown({2, 2}), all_pixels);
  if (area.empty()) return {};
  const Surface blurred = blur_in_place(blur, {request.before, view_for(to_aside), *map, area});
  if (blurred.area.empty()) return {};
  if (!boxed) return graphics_.filled(sampled(blurred, across), request.area);
  Surface result = graphics_.cleared(request.area);
  graphics_.fill(result,
                 {sampled(blurred, across), coverage_of({box, {}}, request.owner, result.area), Blend::normal()});
  return result;
}

Surface Effects::apply(const draw::ColorMatrix& matrix, const Request& request) const {
  if (!floods(matrix) || owner_.behind != nullptr) {
    const Surface content = run(request.before, request.view, request.area);
    return content.area.empty() ? content : graphics_.filled(Recolored{sampled(content), matrix}, content.area);
  }
  const Surface content = input(request, request.area);
  const RoundRect flooded{hull(owner_.extent.after(request.before), owner_.extent.box), {}};
  Surface result = graphics_.cleared(request.area);
  graphics_.fill(
      result, {Recolored{sampled(content), matrix}, coverage_of(flooded, request.owner, result.area), Blend::normal()});
  return result;
}

/// Whole pixels along each of its sides.
Vec2 Effects::pixels_of_box(const Request& request) const {
  const Rect& box = owner_.extent.box;
  const Affine& to_pixels = request.owner.to_pixels;
  return {std::max(1.0, std::round(box.width() * length(to_pixels.x_axis))),
          std::max(1.0, std::round(box.height() * length(to_pixels.y_axis)))};
}

/// The whole box, reduced until a pixel that spans `rate` of it spans no more than two texels.
Surface Effects::lookup_source(const Request& request, Vec2 rate) const {
  const Rect& box = owner_.extent.box;
  const Vec2 size = pixels_of_box(request);
  if (std::max(size.x, size.y) > limits::side) {
    throw bad_input("a pass has a box of {} x {} pixels; the limit is {} a side", size.x, size.y, limits::side);
  }
  const PixelRect area = pixels_touched(Rect::of({}, size), all_pixels);
  Surface source = graphics_.fitted(run(request.before, view_for(between(box, area.rect())), area), area);
  const auto next = [](int side, double share) { return side * share > 2 ? (side + 1) / 2 : side; };
  while (true) {
    const PixelRect half{0, 0, next(source.area.width, rate.x), next(source.area.height, rate.y)};
    if (half == source.area) return source;
    source = graphics_.filled(sampled(source, between(half.rect(), source.area.rect())), half);
  }
}

Surface Effects::apply(const draw::Lookup& lookup, const Request& request) const {
  const Rect& box = owner_.extent.box;
  const PixelRect area = pixels_reached(request.owner.to_pixels.bounds(box), request.area);
  if (box.empty() || area.empty()) return {};
  const Affine to_box = between(box, {0, 0, 1, 1}) * request.owner.to_item;
  const Vec2 rate = rates(lookup.uv.transform * to_box);
  const Surface tile = graphics_.cropped(lookup_source(request, rate));
  const Vec2 half_texel = rates(to_box) / 2;
  Warped warped{.source = {.texture = tile.texture,
                           .region = PixelRect::of(tile.area.size()),
                           .wrap = lookup.uv.wrap,
                           .spread = spread_for(rate * tile.area.size().vec())},
                .to_box = to_box,
                .margin = {std::min(half_texel.x, 0.5), std::min(half_texel.y, 0.5)},
                .uv = near_first_tile(lookup.uv.transform, lookup.uv.wrap, {0.5, 0.5}),
                .amount = lookup.amount / box.size()};
  if (const auto& wave = lookup.wave) {
    const Vec2 along = wave->axis == draw::Lookup::Wave::Axis::x ? Vec2{1, 0} : Vec2{0, 1};
    warped.swing = along * wave->amplitude / box.size();
    warped.cycles = Vec2{along.y, along.x} * box.size() / wave->length;
    warped.phase = wave->phase;
  }
  if (lookup.map) {
    // With a uv map, a source is the whole of its texture.
    const draw::Source map{lookup.map, PixelRect::of(lookup.map->size), draw::Filter::linear,
                           draw::UvMap{{}, draw::Wrap::clamp}};
    warped.map = tools_.pictures.sampled(map, to_box, Color::white(), {}).texture;
  }
  Coverage coverage = coverage_of({box, {}}, request.owner, area);
  if (coverage.is_whole()) return graphics_.filled(std::move(warped), coverage.area);
  Surface result = graphics_.cleared(area);
  graphics_.fill(result, {std::move(warped), std::move(coverage)});
  return result;
}

}  // namespace offstage::render
