#include "render/compositor.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/overloaded.hpp"
#include "draw/item_error.hpp"
#include "render/blending.hpp"
#include "render/effects/effects.hpp"
#include "render/pixels.hpp"
#include "render/primitives.hpp"

namespace offstage::render {
namespace {

using draw::Blend;

/// How far the backdrops that read these items' layer read, in pixels.
double backdrop_reach(const draw::Items& items, const Affine& view) {
  double reach = 0;
  for (const draw::Item& item : items) {
    if (const auto* clip = std::get_if<draw::Clip>(&item.what))
      reach = std::max(reach, backdrop_reach(clip->items, view));
    if (const auto* backdrop = std::get_if<draw::Backdrop>(&item.what)) {
      const Vec2 scale = rates(view * item.transform);
      reach = std::max(reach, reading_reach(backdrop->passes) * std::max(scale.x, scale.y));
    }
  }
  return reach;
}

/// The items of a layer, or of one sample.
class Content final : public PassInput {
 public:
  Content(Compositor& compositor, const draw::Items& items, std::optional<Rect> box, const Affine& transform)
      : compositor_(compositor), items_(items), box_(box), transform_(transform) {}

  Surface draw(const Affine& view, const PixelRect& area) const override {
    const double reach = std::min(backdrop_reach(items_, view), max_backdrop_margin);
    if (reach <= 0) return compositor_.flatten(items_, view, area);
    // A backdrop reads beyond the pixels that are wanted, as far as the layer goes.
    Rect whole = bounds_of(items_, view);
    if (box_ && !box_->empty()) whole = hull(whole, compose(view, transform_).bounds(*box_));
    Surface surface = compositor_.flatten(
        items_, view, pixels_reached(intersection(area.rect().grown({reach, reach}), whole), all_pixels));
    surface.area = intersection(surface.area, area);
    return surface;
  }

  Surface square_corners(double growth, const Affine& view, const PixelRect& area) const override {
    if (items_.empty()) return {};
    const auto* const clip = std::get_if<draw::Clip>(&items_.front().what);
    const draw::Item& own = clip != nullptr && !clip->items.empty() ? clip->items.front() : items_.front();
    if (own.transform != transform_) return {};
    const auto* const box = std::get_if<draw::Box>(&own.what);
    const auto* const sprite = std::get_if<draw::Sprite>(&own.what);
    const bool is_opaque_sprite =
        sprite != nullptr && sprite->source.picture && !sprite->source.uv && sprite->source.picture->is_opaque();
    if (box == nullptr && !is_opaque_sprite) return {};
    draw::Box grown = box != nullptr ? *box : draw::Box{sprite->shape, Color::white()};
    grown.shape.rect = grown.shape.rect.grown({growth, growth});
    for (Vec2& radius : grown.shape.radii.each)
      radius = radius.x > 0 && radius.y > 0 ? radius + Vec2{growth, growth} : Vec2{};
    return compositor_.flatten({draw::Item{grown, own.transform, own.tint}}, view, area);
  }

 private:
  static constexpr double max_backdrop_margin = 1024;

  Compositor& compositor_;
  const draw::Items& items_;
  std::optional<Rect> box_;
  const Affine& transform_;
};

/// What a canvas holds so far.
class Behind final : public PassInput {
 public:
  Behind(Graphics& graphics, const Canvas& canvas) : graphics_(graphics), canvas_(canvas) {}

  Surface draw(const Affine& view, const PixelRect& area) const override {
    if (view == canvas_.view) return graphics_.copy(canvas_.surface, intersection(area, canvas_.surface.area));
    const auto to_frame = view.inverse();
    return to_frame ? graphics_.filled(sampled(canvas_.surface, compose(canvas_.view, *to_frame)), area) : Surface{};
  }

 private:
  Graphics& graphics_;
  const Canvas& canvas_;
};

/// The pixels of `within` that an item can change, the fringe of turned sprites included.
PixelRect pixels_marked(const Rect& bounds, const PixelRect& within) {
  return bounds.empty() ? PixelRect{} : pixels_touched(bounds.grown({1, 1}), within);
}

/// The mean of what `flatten` makes of each sample, on just the pixels of `area` that the sample marks.
template <class Flatten>
Surface average(Graphics& graphics, const draw::Mean& mean, const Affine& view, const PixelRect& area,
                const Flatten& flatten) {
  if (mean.samples.size() > limits::time_samples) {
    throw bad_input("a mean has {} samples; the limit is {}", mean.samples.size(), limits::time_samples);
  }
  const Color share{1, 1, 1, 1 / static_cast<double>(mean.samples.size())};
  Surface sum = graphics.filled(Solid{}, area, Format::rgba32f);
  for (const draw::Items& sample : mean.samples) {
    const Surface flat = flatten(sample, pixels_marked(bounds_of(sample, view), area));
    if (flat.area.empty() || flat.blank) continue;
    graphics.fill(sum, {sampled(flat, {}, share), {flat.area}, Blend::add()});
  }
  return sum;
}

/// Runs `work`, and lays its time and what it throws on the innermost item that has a node.
template <class Work>
auto on_behalf_of(const draw::Item& item, Tools& tools, const Work& work) {
  const draw::Meter::Span own(tools.graphics.counts().meter, item.node);
  try {
    return work();
  } catch (const draw::ItemError&) {
    throw;
  } catch (const Error& error) {
    if (item.node == draw::NodeIndex::none) throw;
    throw draw::ItemError(error, item.node);
  }
}

}  // namespace

Surface Compositor::flatten(const draw::Items& items, const Affine& view, const PixelRect& area,
                            const Color& background) {
  if (area.empty()) return {};
  if (items.size() == 1 && background.alpha <= 0) {
    // A layer over nothing is the result already.
    const draw::Item& only = items.front();
    const auto* layer = std::get_if<draw::Layer>(&only.what);
    if (layer != nullptr && only.blend == Blend::normal() && only.tint == Color::white()) {
      return on_behalf_of(only, tools_, [&] {
        return graphics_.fitted(finish(only, *layer, view, pixels_marked(bounds_of(only, view), area)), area);
      });
    }
  }
  Surface surface = graphics_.cleared(area, background);
  draw(items, {surface, view, area});
  return surface;
}

void Compositor::draw(std::span<const draw::Item> items, const Canvas& canvas) {
  if (canvas.clip.empty()) return;
  for (const draw::Item& item : items) on_behalf_of(item, tools_, [&] { draw(item, canvas); });
}

void Compositor::draw(const draw::Item& item, const Canvas& canvas) {
  const bool faded_out = item.tint.alpha <= 0 && fades_with_source(item.blend) && !canvas.silhouette;
  if (faded_out && !std::holds_alternative<draw::Clip>(item.what)) return;
  if (const auto* layer = std::get_if<draw::Layer>(&item.what)) {
    draw_group(item, *layer, canvas);
    return;
  }
  if (const auto* mean = std::get_if<draw::Mean>(&item.what)) {
    draw_group(item, *mean, canvas);
    return;
  }
  const auto map = PixelMap::of(compose(canvas.view, item.transform));
  if (!map) return;
  std::visit(Overloaded{
                 [](const draw::Layer&) {},
                 [](const draw::Mean&) {},
                 [&](const draw::Clip& clip) { draw_clip(item, clip, *map, canvas); },
                 [&](const draw::Backdrop& backdrop) { draw_backdrop(item, backdrop, *map, canvas); },
                 [&](const auto& primitive) { Primitive(tools_, canvas, item, *map).draw(primitive); },
             },
             item.what);
}

/// The items are drawn in place, and then undone as far as the shape does not cover them.
void Compositor::draw_clip(const draw::Item& item, const draw::Clip& clip, const PixelMap& map, const Canvas& canvas) {
  Coverage outside = coverage_of(clip.shape, map, canvas.clip);
  Canvas inside = canvas;
  inside.clip = outside.area;
  if (outside.is_whole()) return draw(clip.items, inside);
  inside.clip = outside.area = pixels_marked(bounds_of(clip.items, canvas.view), outside.area);
  if (inside.clip.empty()) return;
  const Surface saved = graphics_.copy(canvas.surface, inside.clip);
  draw(clip.items, inside);
  outside.inverted = true;
  graphics_.fill(canvas.surface, {sampled(saved), std::move(outside), Blend::replace(), item.node});
}

Surface Compositor::finish(const draw::Item& item, const draw::Layer& layer, const Affine& view,
                           const PixelRect& area) {
  if (area.empty()) return {};
  const Content content(*this, layer.items, layer.box, item.transform);
  Surface surface;
  if (layer.passes.empty()) {
    surface = content.draw(view, area);
  } else if (const auto frame = PixelMap::of(item.transform)) {
    const Effects::Owner owner{*frame, Extent::of(layer, item.transform)};
    surface = Effects(tools_, content, owner).run(layer.passes, view, area);
  }
  if (layer.mask && !surface.area.empty()) {
    const Surface mask = flatten(*layer.mask, view, surface.area);
    graphics_.fill(surface, {sampled(mask), {surface.area}, {draw::Factor::zero, draw::Factor::src_alpha}});
  }
  return surface;
}

Surface Compositor::finish(const draw::Item& item, const draw::Mean& mean, const Affine& view, const PixelRect& area) {
  return average(graphics_, mean, view, area, [&](const draw::Items& sample, const PixelRect& marked) {
    return marked.empty() ? Surface{} : Content(*this, sample, {}, item.transform).draw(view, marked);
  });
}

template <class Group>
void Compositor::draw_group(const draw::Item& item, const Group& group, const Canvas& canvas) {
  if (canvas.silhouette) {
    draw_silhouette(item, group, canvas);
    return;
  }
  const PixelRect area = pixels_marked(bounds_of(item, canvas.view), canvas.clip);
  if (area.empty()) return;
  Surface surface = finish(item, group, canvas.view, area);
  if (fades_with_source(item.blend)) {
    if (surface.area.empty() || surface.blank) return;
    graphics_.fill(canvas.surface, {sampled(surface, {}, item.tint), {surface.area}, item.blend});
    return;
  }
  // This blend would change pixels where the group is transparent too, so it needs to know which are covered.
  surface = graphics_.fitted(std::move(surface), area);
  Surface covered = graphics_.cleared(area);
  draw_silhouette(item, group, {covered, canvas.view, area, true});
  graphics_.fill(canvas.surface,
                 {sampled(surface, {}, item.tint), {area, Coverage::Silhouette{covered.texture}}, item.blend});
}

void Compositor::draw_silhouette(const draw::Item& item, const draw::Layer& layer, const Canvas& canvas) {
  const auto spreads = [](const draw::Pass& pass) {
    const auto* matrix = std::get_if<draw::ColorMatrix>(&pass);
    return matrix == nullptr || floods(*matrix);
  };
  const PixelRect area = pixels_marked(bounds_of(item, canvas.view), canvas.clip);
  if (area.empty()) return;
  Surface own = layer.mask ? graphics_.cleared(area) : Surface{};
  const Canvas target{layer.mask ? own : canvas.surface, canvas.view, area, true};
  if (std::ranges::none_of(layer.passes, spreads)) {
    draw(layer.items, target);
  } else {
    const draw::Box reached{{Extent::of(layer, item.transform).after(layer.passes), {}}, Color::white()};
    draw(draw::Item{reached, item.transform}, target);
  }
  if (!layer.mask) return;
  // What the mask hides is not covered.
  const Surface mask = flatten(*layer.mask, canvas.view, area);
  graphics_.fill(own, {sampled(mask), {area}, {draw::Factor::zero, draw::Factor::src_alpha}});
  graphics_.fill(canvas.surface, {sampled(own), {area}, Blend::normal()});
}

void Compositor::draw_silhouette(const draw::Item& item, const draw::Mean& mean, const Canvas& canvas) {
  const PixelRect area = pixels_marked(bounds_of(item, canvas.view), canvas.clip);
  if (area.empty()) return;
  const auto coverage = [&](const draw::Items& sample, const PixelRect& marked) {
    Surface covered = graphics_.cleared(marked);
    draw(sample, {covered, canvas.view, marked, true});
    return covered;
  };
  const Surface covered = average(graphics_, mean, canvas.view, area, coverage);
  graphics_.fill(canvas.surface, {sampled(covered), {area}, Blend::normal()});
}

void Compositor::draw_backdrop(const draw::Item& item, const draw::Backdrop& backdrop, const PixelMap& map,
                               const Canvas& canvas) {
  const Rect& box = backdrop.shape.rect;
  const PixelRect area = pixels_reached(map.to_pixels.bounds(box), canvas.clip);
  const auto frame = PixelMap::of(item.transform);
  if (canvas.silhouette || backdrop.passes.empty() || box.empty() || area.empty() || !frame) return;
  const Behind behind(graphics_, canvas);
  const Effects::Owner owner{*frame, {box, box}, &canvas};
  const Surface result = graphics_.fitted(Effects(tools_, behind, owner).run(backdrop.passes, canvas.view, area), area);
  Coverage coverage = coverage_of(backdrop.shape, map, area);
  coverage.gain = static_cast<float>(item.tint.alpha);
  graphics_.fill(canvas.surface, {sampled(result), coverage, Blend::replace()});
}

}  // namespace offstage::render
