#include "jobs/inputs/emitter_scene.hpp"

#include <algorithm>

#include "assets/emitter.hpp"
#include "jobs/inputs/made_scene.hpp"
#include "jobs/plan/frames.hpp"
#include "render/bounds.hpp"
#include "scene/evaluate/evaluate.hpp"

namespace offstage::jobs {
namespace {

constexpr int emitter_side = 512;
constexpr Vec2 emitter_middle{emitter_side / 2.0, emitter_side / 2.0};

spec::Value scene_with_emitter_at(const Input& input, const assets::Emitter& emitter, bool lacks_picture, Vec2 position,
                                  double scale) {
  using spec::Value;
  const double life = std::max(emitter.longest_life(), 0.0);
  const double emitting = emitter.number("duration");
  Value particles = Value::object({{"type", "particles"},
                                   {"id", "particles"},
                                   {"file", literal(input.path.filename().native())},
                                   {"position", Value::array({position.x, position.y})}});
  if (lacks_picture) particles.set("image", assets::soft_dot_uri());
  if (scale != 1) particles.set("scale", scale);
  return Value::object({{"size", Value::array({emitter_side, emitter_side})},
                        {"background", "black"},
                        {"duration", (emitting < 0 ? life : emitting) + life},
                        {"nodes", Value::array({particles})}});
}

/// An emitter's scene has no textures.
struct NoTextures final : scene::Memory {
  draw::TextureId recall(const scene::Series& /*series*/, const animation::Instant& /*when*/) override { return {}; }
};

Rect bounds_of_particles(const scene::Scene& scene, const FrameRange& frames) {
  NoTextures memory;
  Rect bounds;
  for (std::int64_t index = 0; index < frames.count(); ++index)
    bounds = hull(bounds, render::bounds_of(scene::evaluate(scene, frames[index], {}, memory).items, {}));
  return bounds;
}

}  // namespace

double usual_seconds_of_emitter(const Input& input, Loader& loader) {
  return std::max(0.0, assets::load_emitter(loader.library(), input.path).content->longest_life() / 2);
}

scene::Scene load_emitter_scene(const Input& input, Loader& loader, scene::Origin* origin) {
  const assets::Loaded<assets::Emitter> emitter = assets::load_emitter(loader.library(), input.path);
  const std::optional<std::string> lack = assets::lack_of_picture(loader.library(), emitter);
  const auto load_at = [&](Vec2 position, double scale) {
    scene::Scene scene = loader.load_made(
        input.path, scene_with_emitter_at(input, *emitter.content, lack.has_value(), position, scale), origin);
    if (lack) scene.warnings.push_back({input.place(), *lack + "; a soft dot is drawn in its place"});
    return scene;
  };
  scene::Scene scene = load_at(emitter_middle, 1);
  if (input.framing == Framing::none) return scene;

  constexpr std::int64_t samples = 12;
  const FrameRange frames =
      input.framing == Framing::usual_frame
          ? chosen_frames(UsualFrame{}, scene.fps, scene.frame_count(), usual_seconds_of_emitter(input, loader))
          : chosen_frames(FrameSpread{samples}, scene.fps, scene.frame_count());
  const Rect bounds = bounds_of_particles(scene, frames);
  if (bounds.empty()) return scene;
  constexpr double filled = 0.92;
  constexpr double max_zoom = 16;
  // Those that fly far are let out of the picture, lest they all become specks.
  constexpr double legible_size = 24;
  const double size = std::max(
      {emitter.content->number("startParticleSize"), emitter.content->number("finishParticleSize"), legible_size});
  const double scale =
      std::clamp(filled * emitter_side / std::max(bounds.width(), bounds.height()), legible_size / size, max_zoom);
  const Vec2 position = emitter_middle + (emitter_middle - bounds.center()) * scale;
  const auto in_sight = [](double place) {
    return std::clamp(place, (1 - filled) / 2 * emitter_side, (1 + filled) / 2 * emitter_side);
  };
  return load_at(scale > legible_size / size ? position : Vec2{in_sight(position.x), in_sight(position.y)}, scale);
}

}  // namespace offstage::jobs
