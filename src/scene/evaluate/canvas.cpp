#include "scene/evaluate/canvas.hpp"

#include <algorithm>
#include <cmath>

#include "base/strings/spelling.hpp"
#include "scene/evaluate/painter.hpp"

namespace offstage::scene {
namespace {

/// The frames of one render texture, under one view.
class TextureFrames {
 public:
  TextureFrames(const Texture& texture, const Inherited& viewer)
      : TextureFrames(texture, *viewer.stage, viewer.time_samples) {}
  TextureFrames(const Texture& texture, const Stage& viewer, int time_samples)
      : texture_(texture), viewer_(viewer), time_samples_(time_samples) {
    const Vec2 pixels = scaled_size(texture, viewer_.view.scale);
    pixels_ = {static_cast<int>(pixels.x), static_cast<int>(pixels.y)};
    key_ = Hasher().add(digest_of(viewer_.scene, viewer_.view)).add(texture.name).digest();
  }

  PixelSize pixels() const { return pixels_; }

  draw::TextureId at(const Instant& asked) const {
    if (viewer_.texture == &texture_) return own_past(unseeded(asked));
    const Instant when = shown_instant(asked);
    const bool is_seen_from_its_ring = viewer_.texture != nullptr && viewer_.texture->ring == texture_.ring;
    if (!texture_.ring.empty() && !is_seen_from_its_ring) step_ring(when);
    return recall(when);
  }

  draw::TextureId before(const Instant& asked) const {
    if (viewer_.texture == &texture_) return at(asked);
    const Instant when = unseeded(asked).at_frame(asked.frame);
    const bool is_frozen = shown_instant(when).frame < when.frame;
    return is_frozen || continues(when) ? at(when.at_frame(when.frame - 1)) : recall_start(when);
  }

 private:
  /// A brush gives each stamp its own seed, which must not reach the texture.
  Instant unseeded(Instant when) const {
    when.seed = viewer_.scene.instant(0).seed;
    return when;
  }

  Instant shown_instant(const Instant& asked) const {
    Instant when = unseeded(asked);
    if (texture_.freeze) {
      const Instant last = when.at_frame(when.at_time(std::min(*texture_.freeze, when.seconds + 1 / when.fps)).frame);
      if (when.seconds >= last.seconds) when = last;
    }
    return texture_.may_persist() || !texture_.ring.empty() ? when.at_frame(when.frame) : when;
  }

  /// Whether that whole frame is drawn over the one before.
  bool continues(const Instant& when) const {
    return when.frame > 0 && texture_.persist.at(when) &&
           !any_time_between(texture_.clear, when.fps, when.frame - 1, when.frame);
  }

  /// Textures that read each other take each step together, in a series that holds them all. One that ran ahead would
  /// have let go of frames that the others still need.
  void step_ring(const Instant& when) const {
    std::vector<TextureFrames> members;
    members.reserve(texture_.ring.size());
    for (const std::size_t index : texture_.ring) members.emplace_back(viewer_.scene.textures[index], viewer_, 1);
    const auto any_continues = [&](std::int64_t frame) {
      return std::ranges::any_of(members, [&](const auto& member) { return member.continues(when.at_frame(frame)); });
    };
    const auto step = [&](const Instant& then, std::optional<draw::TextureId> /*previous*/) {
      for (const TextureFrames& member : members) member.recall(member.shown_instant(then));
      return TextureDrawing{{.size = {1, 1}}};
    };
    viewer_.memory.recall({.key = Hasher().add(members.front().key_).add("ring").digest(),
                           .name = "the texture " + in_quotes(texture_.name),
                           .continues = any_continues,
                           .draw = step},
                          when);
  }

  draw::Storage storage(const Instant& when) const {
    return {texture_.format, texture_.dither.at(when), texture_.is_buffer};
  }

  /// What the texture sees of itself.
  draw::TextureId own_past(const Instant& when) const {
    const std::int64_t frame = is_whole_frame(when) ? when.frame - 1 : when.frame;
    if (frame >= viewer_.frame - 1 && viewer_.drawn_over) return *viewer_.drawn_over;
    return frame < 0 ? recall_start(when.at_frame(0)) : recall(when.at_frame(frame));
  }

  draw::TextureId recall(const Instant& when) const {
    Series series{
        .key = key_,
        .name = "the texture " + in_quotes(texture_.name),
        .draw = [&](const Instant& then, std::optional<draw::TextureId> previous) { return draw(then, previous); }};
    if (texture_.may_persist()) series.continues = [&](std::int64_t frame) { return continues(when.at_frame(frame)); };
    return viewer_.memory.recall(series, when);
  }

  /// The background and image alone, which a persisting texture has in place of a previous frame.
  draw::TextureId recall_start(const Instant& when) const {
    const Series series{.key = Hasher().add(key_).add("start").digest(),
                        .name = "the texture " + in_quotes(texture_.name),
                        .draw = [&](const Instant& then, std::optional<draw::TextureId> /*previous*/) {
                          TextureDrawing drawing{{.size = pixels_}, storage(then)};
                          paint_start(place_canvas(viewer_.scene, texture_.size, pixels_.vec(), then),
                                      drawing.list.items);
                          return drawing;
                        }};
    return viewer_.memory.recall(series, when);
  }

  bool is_only_partly_drawn() const { return viewer_.view.texture == texture_.name && !viewer_.view.only.empty(); }

  void paint_start(const Placement& canvas, draw::Items& items) const {
    if (is_only_partly_drawn()) return;
    const Color background = texture_.background.at(canvas.when);
    if (background.alpha > 0) items.push_back({draw::Box{canvas.box.shape, background}, canvas.world});
    if (!texture_.image) return;
    const draw::Source source{.picture = texture_.image, .region = PixelRect::of(texture_.image->size)};
    items.push_back({draw::Sprite{source, canvas.box.shape}, canvas.upright_world()});
  }

  TextureDrawing draw(const Instant& when, std::optional<draw::TextureId> previous) const {
    if (!previous && texture_.may_persist()) previous = recall_start(when);
    Stage stage{viewer_.scene, viewer_.view, viewer_.memory, pixels_, key_, &texture_, when.frame, previous};
    const auto paint_background = [&](const Placement& canvas, draw::Items& items) {
      if (!previous) return paint_start(canvas, items);
      items.push_back(copy_of(*previous, pixels_));
      // Even over nothing, blending would spoil a number that is infinite.
      if (texture_.is_buffer) items.back().blend = draw::Blend::replace();
    };
    // Frames that persist are drawn once each, however many instants look at them.
    const Inherited inherited{
        .stage = &stage, .chosen = !is_only_partly_drawn(), .time_samples = previous ? 1 : time_samples_};
    const Placement canvas = place_canvas(viewer_.scene, texture_.size, pixels_.vec(), when);
    TextureDrawing drawing{{.size = pixels_}, storage(when)};
    paint_canvas(texture_.nodes, texture_.passes, paint_background, canvas, inherited, drawing.list.items);
    set_pixels(canvas, drawing.list.items);
    return drawing;
  }

  void set_pixels(const Placement& canvas, draw::Items& items) const {
    const Instant& when = canvas.when;
    const bool persists = texture_.persist.at(when);
    std::vector<std::pair<std::int64_t, const SetPixel*>> due;
    for (const SetPixel& pixel : texture_.pixels) {
      const bool changes = !pixel.at.is_constant() || !pixel.color.is_constant();
      const std::int64_t usual_frame = changes && persists ? when.frame : 0;
      const std::int64_t frame = pixel.frame ? pixel.frame->at(when) : usual_frame;
      if (frame == when.frame || (frame < when.frame && !persists)) due.emplace_back(frame, &pixel);
    }
    std::sort(due.begin(), due.end());
    for (const auto& [frame, pixel] : due) {
      const auto [x, y] = pixel->at.at(when);
      const draw::Box box{{PixelRect{x, y, 1, 1}.rect()}, pixel->color.at(when)};
      items.push_back({.what = box, .transform = canvas.upright_world(), .blend = draw::Blend::replace()});
    }
  }

  const Texture& texture_;
  const Stage& viewer_;
  int time_samples_;
  PixelSize pixels_;
  Digest key_;
};

}  // namespace

Vec2 scaled_size(PixelSize size, double scale) {
  return {std::max(1.0, std::round(size.width * scale)), std::max(1.0, std::round(size.height * scale))};
}

Vec2 scaled_size(const Texture& texture, double scale) {
  return scaled_size(texture.size, texture.fixed == true ? 1 : scale);
}

Placement place_canvas(const Scene& scene, PixelSize size, Vec2 pixels, const Instant& when) {
  return Placement::of_canvas(size, scene.coordinates, Affine::scaling(pixels / size.vec()), when);
}

void paint_canvas(std::span<const Node> nodes, const Passes& passes,
                  const decltype(PassOwner::paint_background)& paint_background, const Placement& canvas,
                  const Inherited& inherited, draw::Items& items) {
  const auto paint = [&](const Placement& then, const Inherited& passed_on, draw::Items& into) {
    paint_nodes(nodes, then, passed_on, into);
  };
  draw::Layer layer = flatten({PassSite::Owner::canvas, paint, paint_background}, passes, canvas, inherited);
  if (layer.passes.empty()) {
    items = std::move(layer.items);
  } else {
    items.push_back({std::move(layer), canvas.upright_world()});
  }
}

draw::Source show_texture(const Texture& texture, const Instant& when, const Inherited& inherited) {
  const TextureFrames frames(texture, inherited);
  return {.region = PixelRect::of(frames.pixels()), .texture = frames.at(when)};
}

draw::Source show_previous_frame(const Texture& texture, const Instant& when, const Inherited& inherited) {
  const TextureFrames frames(texture, inherited);
  return {.region = PixelRect::of(frames.pixels()), .texture = frames.before(when)};
}

}  // namespace offstage::scene
