#include "animation/particles.hpp"

#include "animation/births.hpp"
#include "assets/pictures/lazy_picture.hpp"
#include "nodes/kinds.hpp"
#include "nodes/particles/emitter_keys.hpp"
#include "nodes/particles/particle_blend.hpp"
#include "nodes/particles/particle_ribbon.hpp"
#include "scene/evaluate/item_maker.hpp"
#include "scene/load/scene_reader.hpp"

namespace offstage::nodes {
namespace {

enum class ParticleSpace : std::uint8_t { world, local };
enum class ParticleLook : std::uint8_t { sprites, ribbon };

}  // namespace
}  // namespace offstage::nodes

template <>
inline constexpr auto offstage::spec::names_of<offstage::nodes::ParticleSpace> = names("world", "local");
template <>
inline constexpr auto offstage::spec::names_of<offstage::nodes::ParticleLook> = names("sprites", "ribbon");

namespace offstage::nodes {
namespace {

using animation::Particle;
using animation::Setting;

/// The particles that were born in one step.
struct Brood {
  std::span<const Particle> particles;
  Affine to_frame;
};

void add_square(const Particle& particle, const Affine& to_frame, const Color& color, draw::Mesh& mesh) {
  const Vec2 turn = direction(particle.spin) * particle.size;
  const Affine from_unit = to_frame * Affine{{turn.x, -turn.y}, {-turn.y, -turn.x}, particle.position};
  const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
  for (const Vec2 uv : {Vec2{0, 0}, Vec2{1, 0}, Vec2{0, 1}, Vec2{1, 1}}) {
    mesh.vertices.push_back({from_unit.point(uv - Vec2{0.5, 0.5}), uv, color});
  }
  mesh.indices.insert(mesh.indices.end(), {first, first + 1, first + 2, first + 2, first + 1, first + 3});
}

/// Particles of one age make one joint, at their mean. `gap` is in the emitter's pixels.
Joint joint_of(const Brood& brood, std::optional<double> gap) {
  Joint joint;
  double count = 0;
  for (const Particle& particle : brood.particles) {
    const double share = 1 / ++count;
    joint = {mix(joint.position, particle.position, share), joint.width + (particle.size - joint.width) * share,
             mix_colors(joint.color, particle.color, share)};
  }
  const double scale = std::sqrt(std::abs(brood.to_frame.determinant()));
  return {brood.to_frame.point(joint.position), joint.width * scale, joint.color,
          gap ? std::max(*gap * scale, 1e-9) : HUGE_VAL};
}

struct ParticlesNode final : scene::FramedContent {
  ParticleSpace space = ParticleSpace::world;
  ParticleLook look = ParticleLook::sprites;
  std::optional<Animated<double>> break_distance;
  EmitterKeys emitter;
  scene::PictureFile weighed_image;
  std::shared_ptr<assets::PixelCache> pixel_cache;
  Seed seed;

  static const spec::FieldTable<ParticlesNode>& table() {
    static const spec::FieldTable<ParticlesNode> table(
        "Particles node",
        "An emitter, from a plist or from its keys, which are read at each birth. Up is up on screen in both "
        "coordinate systems.",
        {spec::field<&ParticlesNode::space>(
             "space",
             "In `world` a particle keeps the transform that it was born under; in `local` it follows the node"),
         spec::field<&ParticlesNode::look>("draw", "`ribbon` joins the live particles by age into one smooth stream"),
         spec::field<&ParticlesNode::break_distance>(
             "break_distance", "A ribbon narrows between neighbours that drift apart, and parts at this distance")
             .above(0),
         spec::fields_of<&ParticlesNode::emitter>()});
    return table;
  }

  void finish(spec::Reader& reader, const spec::Value& value) override {
    seed = reader.seed();
    emitter.finish(reader, value, look == ParticleLook::sprites);
    if (break_distance && look != ParticleLook::ribbon) {
      reader.fail(value.place_of("break_distance"), R"("break_distance" needs "draw": "ribbon")");
    }
    pixel_cache = scene::SceneReader::of(reader).library().pixels();
    if (emitter.image) weighed_image = weighed_picture(emitter.image);
  }

  scene::PictureFile weighed_picture(scene::PictureFile picture) const {
    return assets::derived_picture(std::move(picture), "weighed", weighed, pixel_cache);
  }

  scene::Flipbook& flipbook() override { return emitter.flipbook; }
  const scene::Flipbook& flipbook() const override { return emitter.flipbook; }

  bool has_box() const override { return false; }
  scene::Box box(const scene::Room& /*room*/) const override { return {}; }

  void paint(scene::Painter& painter) const override {
    const Instant& when = painter.when();
    const animation::Swarm swarm = animation::swarm_at(emitter.settings, when, when.seed.with(seed));
    const auto pool = static_cast<std::int64_t>(emitter.settings.numbers.of(Setting::max_particles).at(when));
    painter.count_particles(std::ssize(swarm.particles), pool + swarm.steps_taken);
    if (swarm.particles.empty()) return;
    const std::vector<Brood> broods = broods_of(swarm.particles, painter.placement());
    painter.draw(scene::ItemMaker([&](draw::Item& item) {
      const ParticleBlend blend = item.blend == draw::Blend::normal() ? own_blend(when) : ParticleBlend{item.blend};
      item.transform = {};
      item.blend = blend.blend;
      if (look == ParticleLook::ribbon) {
        item.what = ribbon(broods, when);
      } else {
        item.what = squares(broods, blend, swarm.particles.size(), when);
      }
    }));
  }

  std::vector<Brood> broods_of(std::span<const Particle> particles, const scene::Placement& now) const {
    const Affine to_local = Affine::scaling({1, -scene::downwards(now.coordinates)});
    std::vector<Brood> broods;
    for (std::size_t first = 0, end = 0; first < particles.size(); first = end) {
      const std::int64_t step = particles[first].birth_step;
      while (end < particles.size() && particles[end].birth_step == step) ++end;
      const Instant birth = animation::end_of_step(now.when, step);
      const bool left_behind = space == ParticleSpace::world && birth.seconds < now.when.seconds;
      const Affine world = left_behind ? scene::Lineage(now, birth).placement().world : now.world;
      broods.push_back({particles.subspan(first, end - first), world * to_local});
    }
    return broods;
  }

  ParticleBlend own_blend(const Instant& when) const {
    const auto factor = [&](Setting setting) {
      const double number = emitter.settings.numbers.of(setting).at(when);
      if (const std::optional<draw::Factor> known = factor_numbered(number)) return *known;
      throw bad_input(R"("{}" reaches {}, which is no blend factor; change it with the ease "step")",
                      animation::setting_keys().of(setting).name, number);
    };
    return ParticleBlend::of(factor(Setting::blend_source), factor(Setting::blend_destination));
  }

  draw::Mesh squares(std::span<const Brood> broods, const ParticleBlend& blend, std::size_t count,
                     const Instant& when) const {
    scene::PictureFile picture = emitter.picture(when);
    if (blend.weighs_picture) picture = weighed_image ? weighed_image : weighed_picture(picture);
    draw::Mesh mesh{.source = draw::Source{picture, PixelRect::of(picture->size)}};
    mesh.vertices.reserve(4 * count);
    mesh.indices.reserve(6 * count);
    for (const Brood& brood : broods) {
      for (const Particle& particle : brood.particles) {
        if (particle.size > 0) add_square(particle, brood.to_frame, blend.vertex_color(particle.color), mesh);
      }
    }
    return mesh;
  }

  draw::Layer ribbon(std::span<const Brood> broods, const Instant& when) const {
    const std::optional<double> gap = break_distance ? std::optional(break_distance->at(when)) : std::nullopt;
    std::vector<Joint> joints;
    joints.reserve(broods.size());
    for (const Brood& brood : broods) joints.push_back(joint_of(brood, gap));
    return stream_through(joints);
  }
};

}  // namespace

scene::NodeKind particles_kind() { return scene::NodeKind::of<ParticlesNode>("particles"); }

}  // namespace offstage::nodes
