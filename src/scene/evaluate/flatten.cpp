#include "scene/evaluate/flatten.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "base/overloaded.hpp"
#include "base/strings/spelling.hpp"
#include "scene/evaluate/blame.hpp"
#include "scene/evaluate/painter.hpp"
#include "scene/scene.hpp"

namespace offstage::scene {
namespace {

using PassSpan = std::span<const std::shared_ptr<const Pass>>;

/// The owner and the passes before one pass over time, at the instants that this pass asks for.
class TimeSampler {
 public:
  TimeSampler(PassOwner owner, PassSpan earlier, const Placement& placement, const Inherited& inherited, int count)
      : owner_(std::move(owner)), earlier_(earlier), placement_(placement), inherited_(inherited) {
    inherited_.time_samples *= count;
    if (inherited_.time_samples > limits::time_samples) {
      throw bad_input("{}: nested \"trail\" and \"motion_blur\" passes draw {} instants, over the limit of {}",
                      owner_name(), inherited_.time_samples, limits::time_samples)
          .at({.file = inherited.stage->scene.name});
    }
  }

  void add_mean(const MotionBlur& blur, draw::Items& items) const {
    draw::Mean mean;
    for (int i = 0; i < blur.samples; ++i) {
      const double before = blur.shutter * (1 - (i + 0.5) / blur.samples);
      add_instant(placement_.when.at_time(placement_.when.seconds - before), mean.samples.emplace_back());
      foresee_points(i + 1, blur.samples - i - 1);
    }
    items.push_back({std::move(mean)});
  }

  void add_trail(const Trail& trail, draw::Items& items) const {
    const Instant& now = placement_.when;
    if (trail.persist) check_room_for(std::min<std::int64_t>(trail.frames, now.frame + 1));
    int drawn = 0;
    for (int age = static_cast<int>(std::min<std::int64_t>(trail.frames - 1, now.frame)); age >= 0; --age) {
      const Color opacity = Color::white().faded(static_cast<double>(trail.frames - age) / trail.frames);
      if (!trail.persist) {
        draw::Layer layer;
        add_instant(is_whole_frame(now) ? now.at_frame(now.frame - age) : now.at_time(now.seconds - age / now.fps),
                    layer.items);
        items.push_back({.what = std::move(layer), .tint = opacity});
        foresee_points(++drawn, age);
      } else if (!any_time_between(trail.clear, now.fps, now.frame - age, now.frame)) {
        items.push_back(copy_of(recall_layer(trail, now.frame - age), inherited_.stage->pixels));
        items.back().tint = opacity;
      }
    }
  }

 private:
  std::string owner_name() const {
    if (placement_.node == nullptr) {
      const Texture* texture = inherited_.stage->texture;
      return texture != nullptr ? "the texture " + in_quotes(texture->name) : "the scene";
    }
    return name_of(*placement_.node);
  }

  /// Once the instants so far have taken some memory, those that are left are taken to be like them.
  void foresee_points(int drawn, int left) const {
    const std::int64_t all = inherited_.stage->points_painted;
    const std::int64_t own = all - earlier_points_;
    if (own > limits::points_painted / 64) check_points_painted(all + own / drawn * left);
  }

  void check_room_for(std::int64_t layers) const {
    const std::int64_t bytes = layers * inherited_.stage->pixels.area() * bytes_per_pixel(draw::Storage{}.format);
    if (bytes <= limits::texture_bytes) return;
    throw bad_input("the trail of {} persists in {} layers, which take {} bytes, over the limit of {}", owner_name(),
                    layers, bytes, limits::texture_bytes)
        .at({.file = inherited_.stage->scene.name});
  }

  void add_instant(const Instant& when, draw::Items& items) const {
    const Lineage lineage(placement_, when);
    if (!lineage.is_visible()) return;
    const Placement& then = lineage.placement();
    draw::Layer layer = flatten(owner_, earlier_, then, inherited_);
    if (layer.passes.empty()) {
      // What receives them is flattened already.
      items = std::move(layer.items);
    } else {
      items.push_back({std::move(layer), then.upright_world()});
    }
  }

  /// The layer of a persisting trail that `frame` drew into, as it was after that.
  draw::TextureId recall_layer(const Trail& trail, std::int64_t frame) const {
    const Stage& stage = *inherited_.stage;
    const Instant& now = placement_.when;
    const draw::NodeIndex owner = placement_.node != nullptr ? placement_.node->index : draw::NodeIndex::none;
    Hasher key;
    key.add(stage.key)
        .add(owner)
        .add(earlier_.size())
        .add(now.seed.uniform())
        .add(trail.frames)
        .add(frame % trail.frames);
    const Series series{.key = key.digest(),
                        .name = "the trail of " + owner_name(),
                        .stride = trail.frames,
                        .continues =
                            [&](std::int64_t later) {
                              return later >= trail.frames &&
                                     !any_time_between(trail.clear, now.fps, later - trail.frames, later);
                            },
                        .draw =
                            [&](const Instant& when, std::optional<draw::TextureId> previous) {
                              TextureDrawing drawing{{.size = stage.pixels}};
                              if (previous) drawing.list.items.push_back(copy_of(*previous, stage.pixels));
                              draw::Items added;
                              add_instant(when, added);
                              std::ranges::move(added, std::back_inserter(drawing.list.items));
                              return drawing;
                            }};
    return stage.memory.recall(series, now.at_frame(frame));
  }

  PassOwner owner_;
  PassSpan earlier_;
  const Placement& placement_;
  Inherited inherited_;
  std::int64_t earlier_points_ = inherited_.stage->points_painted;
};

}  // namespace

draw::Layer flatten(const PassOwner& owner, PassSpan passes, const Placement& placement, const Inherited& inherited) {
  std::size_t later = passes.size();
  while (later > 0 && !passes[later - 1]->is_over_time()) --later;

  draw::Layer layer{.passes = describe(passes.subspan(later), {owner.kind, placement.when, placement.coordinates,
                                                               placement.box.size(), &inherited})};
  if (placement.box.sized) layer.box = placement.box.shape.rect;
  const auto add_background = [&] {
    if (owner.paint_background) owner.paint_background(placement, layer.items);
  };
  if (later == 0) {
    add_background();
    owner.paint(placement, inherited, layer.items);
  } else {
    const PassSpan earlier = passes.first(later - 1);
    std::visit(Overloaded{[&](const Trail& trail) {
                            add_background();
                            TimeSampler({owner.kind, owner.paint}, earlier, placement, inherited, trail.frames)
                                .add_trail(trail, layer.items);
                          },
                          [&](const MotionBlur& blur) {
                            TimeSampler(owner, earlier, placement, inherited, blur.samples).add_mean(blur, layer.items);
                          }},
               passes[later - 1]->over_time(placement.when));
  }
  // A canvas's passes see the finished picture, and nothing beyond its edges.
  if (owner.kind == PassSite::Owner::canvas && !layer.passes.empty()) {
    draw::Clip clip{placement.box.shape, std::exchange(layer.items, {})};
    layer.items.push_back({std::move(clip), placement.world});
  }
  return layer;
}

draw::Item copy_of(const draw::TextureId& texture, PixelSize pixels) {
  const draw::Source source{.region = PixelRect::of(pixels), .filter = draw::Filter::nearest, .texture = texture};
  return {draw::Sprite{source, {Rect::of({}, pixels.vec())}}};
}

bool any_time_between(std::span<const double> times, double fps, std::int64_t first, std::int64_t last) {
  const auto frame_of = [&](double time) { return std::ceil((time - animation::time_tolerance) * fps); };
  const auto next = std::ranges::upper_bound(times, static_cast<double>(first), {}, frame_of);
  return next != times.end() && frame_of(*next) <= static_cast<double>(last);
}

}  // namespace offstage::scene
