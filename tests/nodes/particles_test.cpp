#include "animation/particles.hpp"

#include <fmt/format.h>

#include <numbers>

#include "assets/emitter.hpp"
#include "scene/scene.hpp"
#include "support/studio.hpp"

namespace offstage::test {
namespace {

using animation::EmitterSettings;
using animation::Particle;
using animation::Setting;
using Numbers = std::initializer_list<std::pair<Setting, double>>;

EmitterSettings emitter_with(Numbers numbers) {
  EmitterSettings settings;
  settings.numbers.of(Setting::duration) = -1;
  for (const auto& [setting, number] : numbers) settings.numbers.of(setting) = number;
  return settings;
}

animation::Swarm swarm_after(const EmitterSettings& settings, double steps, std::uint64_t seed = 0) {
  return swarm_at(settings, Instant{}.at_time(steps / 60), Seed().with(seed));
}

/// The engine's loop, step by step, for settings with no variance.
class Engine {
 public:
  struct Mote {
    Vec2 position;
    Vec2 velocity;
    double life, angle, radius, size, spin, red;
  };
  std::vector<Mote> motes;

  explicit Engine(const EmitterSettings& settings) : settings_(settings) {}

  void step() {
    const double life = of(Setting::life);
    const double rate = of(Setting::max_particles) / life;
    const auto room = [&] { return static_cast<double>(motes.size()) < of(Setting::max_particles); };
    if (of(Setting::duration) < 0 || elapsed_ <= of(Setting::duration)) {
      if (room()) counter_ += dt;
      for (; room() && counter_ * rate > 1 - 1e-9; counter_ -= 1 / rate) {
        const double angle = of(Setting::angle) * radians;
        motes.push_back({{},
                         Vec2{std::cos(angle), std::sin(angle)} * of(Setting::speed),
                         life,
                         angle,
                         of(Setting::start_radius),
                         of(Setting::start_size),
                         of(Setting::start_spin),
                         of(Setting::start_red)});
      }
    }
    elapsed_ += dt;
    for (Mote& mote : motes) advance(mote);
    std::erase_if(motes, [](const Mote& mote) { return mote.life <= 1e-9; });
  }

 private:
  static constexpr double dt = 1.0 / 60;
  static constexpr double radians = std::numbers::pi / 180;

  double of(Setting setting) const { return settings_.numbers.of(setting).initial(); }
  double change(Setting start, Setting finish) const { return (of(finish) - of(start)) / of(Setting::life) * dt; }

  void advance(Mote& mote) const {
    const double flip = of(Setting::y_flipped);
    mote.life -= dt;
    if (of(Setting::emitter_type) == 0) {
      const Vec2 out = mote.position == Vec2{} ? Vec2{} : mote.position / length(mote.position);
      const Vec2 pull = Vec2{of(Setting::gravity_x), of(Setting::gravity_y)} + out * of(Setting::radial) +
                        Vec2{-out.y, out.x} * of(Setting::tangential);
      mote.velocity = mote.velocity + pull * dt;
      mote.position = mote.position + mote.velocity * (flip * dt);
    } else {
      mote.angle += of(Setting::orbit) * radians * dt;
      mote.radius += change(Setting::start_radius, Setting::finish_radius);
      mote.position = {-std::cos(mote.angle) * mote.radius, -std::sin(mote.angle) * mote.radius * flip};
    }
    mote.size += change(Setting::start_size, Setting::finish_size);
    mote.spin += change(Setting::start_spin, Setting::finish_spin);
    mote.red += change(Setting::start_red, Setting::finish_red);
  }

  const EmitterSettings& settings_;
  double counter_ = 0;
  double elapsed_ = 0;
};

TEST(Swarm, FollowsTheEngineStepByStep) {
  using enum Setting;
  for (int variant = 0; variant < 24; ++variant) {
    const EmitterSettings settings = emitter_with({{max_particles, variant % 2 == 0 ? 37 : 250},
                                                   {y_flipped, variant / 2 % 2 == 0 ? 1 : -1},
                                                   {duration, variant / 4 % 2 == 0 ? -1 : 0.41},
                                                   {radial, variant / 8 == 1 ? -30 : 0},
                                                   {tangential, variant / 8 == 1 ? 55 : 0},
                                                   {emitter_type, variant / 8 == 2 ? 1 : 0},
                                                   {life, 1.5},
                                                   {angle, 70},
                                                   {speed, 80},
                                                   {gravity_x, 9},
                                                   {gravity_y, -100},
                                                   {start_radius, 90},
                                                   {finish_radius, 10},
                                                   {orbit, 200},
                                                   {start_size, 3},
                                                   {finish_size, 20},
                                                   {start_spin, 5},
                                                   {finish_spin, -400},
                                                   {start_red, 0.9},
                                                   {finish_red, 0.2}});
    Engine engine(settings);
    // A full pool holds the engine's counter back, which shifts later births by parts of a step.
    for (int step = 1; step <= (settings.numbers.of(duration).initial() < 0 ? 90 : 130); ++step) {
      SCOPED_TRACE(fmt::format("variant {}, step {}", variant, step));
      engine.step();
      const std::vector<Particle> particles = swarm_after(settings, step).particles;
      ASSERT_EQ(particles.size(), engine.motes.size());
      double worst = 0;
      for (std::size_t i = 0; i < particles.size(); ++i) {
        const Engine::Mote& mote = engine.motes[i];
        worst = std::max({worst, length(particles[i].position - mote.position), std::abs(particles[i].size - mote.size),
                          std::abs(particles[i].spin - mote.spin), std::abs(particles[i].color.red - mote.red)});
      }
      ASSERT_LT(worst, 1e-8);
    }
  }
}

TEST(Swarm, FillsItsPoolAndNeverOverfillsIt) {
  using enum Setting;
  for (const auto& [stated, variance] : {std::pair(1.0, 0.0), {1, 0.5}, {1, 1.5}, {0.2, 0.9}, {0, 2}}) {
    const EmitterSettings settings = emitter_with({{max_particles, 200}, {life, stated}, {life_variance, variance}});
    for (int step = 1; step < 600; step += 7) {
      const std::size_t count = swarm_after(settings, step).particles.size();
      ASSERT_LE(count, 200);
      ASSERT_GE(count, step > 160 ? 185 : 1) << stated << " " << variance << " " << step;
    }
  }
  // 1,000 a second, and none dies before half a second. Births are a little uneven, but do not drift.
  const EmitterSettings varied = emitter_with({{max_particles, 1000}, {life, 1}, {life_variance, 0.5}});
  for (int step = 3; step < 30; step += 3) {
    EXPECT_NEAR(swarm_after(varied, step).particles.size(), 1000.0 * step / 60, 15) << step;
  }
  // One step fills every slot, half of them with a life of 0; the others last up to 2 s.
  const EmitterSettings burst = emitter_with({{max_particles, 4000}, {life_variance, 2}, {duration, 0.01}});
  EXPECT_NEAR(swarm_after(burst, 1).particles.size(), 2000, 100);
  EXPECT_NEAR(swarm_after(burst, 60).particles.size(), 1000, 100);
  EXPECT_TRUE(swarm_after(burst, 120).particles.empty());
}

TEST(Swarm, VariesEvenlyAndMovesSmoothlyBetweenSteps) {
  using enum Setting;
  const EmitterSettings box = emitter_with({{max_particles, 4000},
                                            {life, 1},
                                            {spread_x, 30},
                                            {start_size, 10},
                                            {start_size_variance, 4},
                                            {finish_size, -1}});
  double squares = 0;
  double products = 0;
  const std::vector<Particle> particles = swarm_after(box, 100).particles;
  for (const Particle& particle : particles) {
    ASSERT_LE(std::abs(particle.size - 10), 4);
    squares += particle.position.x * particle.position.x;
    products += particle.position.x * (particle.size - 10);
  }
  EXPECT_NEAR(squares / static_cast<double>(particles.size()), 30 * 30 / 3.0, 15);
  EXPECT_NEAR(products / static_cast<double>(particles.size()), 0, 2.5);
  EXPECT_NE(particles[0].position.x, swarm_after(box, 100, 1).particles[0].position.x);

  EmitterSettings curve = emitter_with({{max_particles, 120}, {life, 2}, {speed, 60}, {angle, 30}, {tangential, 50}});
  for (double step = 1; step < 30; step += 0.25) {
    const Vec2 moved =
        swarm_after(curve, step + 0.25).particles[0].position - swarm_after(curve, step).particles[0].position;
    ASSERT_NEAR(length(moved), 0.26, 0.02);
  }
  curve.spin_is_direction = true;
  EXPECT_NEAR(swarm_after(curve, 9).particles[0].spin, -30, 1e-9);
}

TEST(Swarm, AFarFrameCostsOneLifetimeOfSteps) {
  using enum Setting;
  EmitterSettings settings = emitter_with({{max_particles, 120}, {life, 2}, {speed, 10}, {radial, 5}});
  EXPECT_EQ(swarm_after(settings, 120).steps_taken, 119 * 120 / 2);
  EXPECT_EQ(swarm_after(settings, 999'999'000).steps_taken, 119 * 120 / 2);
  settings.numbers.of(life) = 1e7;
  EXPECT_NE(failure_of([&] { swarm_after(settings, 999'999'000); }).find("limit"), std::string::npos);
  settings.numbers.of(radial) = 0;
  EXPECT_EQ(swarm_after(settings, 999'999'000).steps_taken, 0);
}

class Particles : public testing::Test, public Studio {
 protected:
  Particles() {
    write_png("dot.png", "W");
    write_png("arrow.png", "RG BY");
  }

  static std::string colored(const Color& color) {
    std::string keys;
    for (const char* when : {"start", "finish"}) {
      keys += fmt::format(
          R"("{0}_color_red": {1}, "{0}_color_green": {2}, "{0}_color_blue": {3}, "{0}_color_alpha": {4}, )", when,
          color.red, color.green, color.blue, color.alpha);
    }
    return keys;
  }
  static std::string scene_of(PixelSize size, const std::string& keys, std::string_view more = "") {
    return fmt::format(R"({{"size": [{}, {}], {} "nodes": [{{"type": "particles", {}}}]}})", size.width, size.height,
                       more, keys);
  }
  /// One particle, 2 pixels wide, born in the first step.
  static std::string one(const Color& color = Color::white()) {
    return colored(color) +
           R"("max_particles": 120, "particle_lifespan": 2, "start_particle_size": 2, "finish_particle_size": -1, )";
  }
  void write_plist(const std::string& name, const std::string& more) const {
    std::string text = "<plist><dict>" + more;
    for (const auto& [key, number] : {std::pair("maxParticles", 120),
                                      {"particleLifespan", 2},
                                      {"startParticleSize", 2},
                                      {"finishParticleSize", 2},
                                      {"startColorRed", 1},
                                      {"finishColorRed", 1},
                                      {"startColorAlpha", 1},
                                      {"finishColorAlpha", 1},
                                      {"blendFuncSource", 1},
                                      {"blendFuncDestination", 771},
                                      {"sourcePositionx", 160}}) {
      text += fmt::format("<key>{}</key><string>{}</string>", key, number);
    }
    write(name, text + "</dict></plist>");
  }
};

TEST_F(Particles, AreUprightAndRiseInBothSystems) {
  const std::string keys = one() + R"("image": "arrow.png", "angle": 90, "speed": 2, )";
  EXPECT_EQ(draw(scene_of({2, 4}, keys + R"("position": [1, 3])"), 60).letters(), "RG BY .. ..");
  for (const char* system : {R"("coordinates": "image",)", R"("coordinates": "cocos",)"}) {
    const std::string turned = keys + R"("position": [1, 3], "rotation_start": 90, "rotation_end": 90)";
    EXPECT_EQ(draw(scene_of({2, 6}, turned, system), 60).letters(), "BR YG .. .. .. ..");
  }
}

TEST_F(Particles, KeepTheTransformAndTheKeysOfTheirBirth) {
  const std::string moving =
      one() +
      R"("image": "dot.png", "position": {"keys": [{"time": 0.1, "value": [1, 1]}, {"time": 1, "value": [5, 1]}]}, )";
  EXPECT_EQ(
      draw(scene_of({6, 1}, moving + R"("scale": {"keys": [{"time": 0.1, "value": 1}, {"time": 1, "value": 0}]})"), 60)
          .letters(),
      "WW....");
  EXPECT_EQ(draw(scene_of({6, 1}, moving + R"("space": "local")"), 60).letters(), "....WW");
  // Emission stops at 0.5 s, when the stream is 2 pixels long. The later change of speed touches no particle.
  const std::string tap = colored(Color::white()) + R"("image": "dot.png", "duration": -1, "particle_lifespan": 9,
      "start_particle_size": 1, "finish_particle_size": 1, "position": [0, 0.5],
      "max_particles": {"keys": [{"time": 0, "value": 540}, {"time": 0.5, "value": 0, "ease": "step"}]},
      "speed": {"keys": [{"time": 0.6, "value": 4}, {"time": 0.7, "value": 99}]})";
  EXPECT_EQ(draw(scene_of({9, 1}, tap), 93).letters(), "....WWW..");
}

TEST_F(Particles, BlendAsInTheEngine) {
  write_png("half.png", {1, 1}, [](int, int) { return Levels{128, 128, 128, 128}; });
  const auto over_grey = [&](int src, int dst, std::string_view more = "") {
    const std::string keys =
        fmt::format(R"({}"image": "half.png", "blend_func_source": {}, "blend_func_destination": {}{})",
                    one({1, 0.5, 0, 0.5}), src, dst, more);
    return draw(scene_of({1, 1}, keys, R"("background": "#404040",)"), 5);
  };
  // The fragment is (128, 64, 0, 64) with a straight colour, and (64, 32, 0, 64) with a premultiplied one.
  EXPECT_TRUE(over_grey(1, 771).has(0, 0, {112, 80, 48, 255}));
  EXPECT_TRUE(over_grey(770, 771).has(0, 0, {80, 64, 48, 255}));
  EXPECT_TRUE(over_grey(770, 1).has(0, 0, {96, 80, 64, 255}));
  EXPECT_TRUE(over_grey(1, 1).has(0, 0, {192, 128, 64, 255}));
  EXPECT_TRUE(over_grey(774, 771).has(0, 0, {80, 64, 48, 255}));
  EXPECT_TRUE(over_grey(770, 1, R"(, "opacity": 0.5, "tint": "red")").has(0, 0, {80, 64, 64, 255}));
  EXPECT_TRUE(over_grey(770, 771, R"(, "blend": "add")").has(0, 0, {128, 96, 64, 255}));
}

TEST_F(Particles, DependOnTheSeedAndNotOnEachOther) {
  const std::string keys =
      one() + R"("id": "a", "image": "dot.png", "duration": -1, "angle_variance": 180, "speed": 9, "position": [9, 9])";
  const std::string alone = draw(scene_of({18, 18}, keys), 40).letters();
  EXPECT_NE(draw(scene_of({18, 18}, keys, R"("seed": 1,)"), 40).letters(), alone);
  const std::string unseen = one() + R"("image": "dot.png", "position": [99, 99]}, {"type": "particles", )";
  EXPECT_EQ(draw(scene_of({18, 18}, unseen + keys), 40).letters(), alone);
  EXPECT_EQ(draw(scene_of({18, 18}, keys, R"("fps": 24,)"), 16).letters(), alone);
}

TEST_F(Particles, ReadAPlistAndItsPicture) {
  // A gzip of a white 1 x 1 PNG.
  write_plist("held.plist",
              "<key>textureFileName</key><string>absent.png</string><key>textureImageData</key><string>"
              "H4sIAAAAAAACA+sM8HPn5ZLiYmBg4PX0cAkC0owgzMEEJCeUB98DUjyeLo4h\n"
              "FXOSf/z/b8/A+o/pH+97tx1AcQZPVz+XdU4JTQD5xP3JRQAAAA=="
              "</string>");
  write_plist("in/named.plist",
              "<key>textureFileName</key><string>/old/p.png</string><key>textureImageData</key><string>AA</string>");
  write_png("in/p.png", "RG BY");
  EXPECT_EQ(draw(scene_of({3, 1}, R"("file": "held.plist", "position": [1, 0])"), 9).letters(), "RR.");
  EXPECT_EQ(draw(scene_of({2, 2}, R"("file": "in/named.plist", "position": [1, 1])"), 9).letters(), "RK KR");
  EXPECT_EQ(
      draw(scene_of({2, 1}, R"("file": "held.plist", "start_color_blue": 1, "finish_color_blue": 1)"), 9).letters(),
      "M.");
  assets::Library library;
  write_plist("long.plist", "<key>particleLifespanVariance</key><real>0.5</real>");
  EXPECT_EQ(assets::load_emitter(library, folder() / "long.plist").content->longest_life(), 2.5);

  write_plist("bad.plist", "<key>speed</key><string>fast</string><key>textureImageData</key><string>?</string>");
  write("other.plist", "<plist><dict/></plist>");
  for (const auto& [keys, message] :
       {std::pair(R"("file": "bad.plist")", R"(bad.plist: speed is not a number: "fast")"),
        {R"("file": "bad.plist")", "textureImageData: it is not base64"},
        {R"("file": "long.plist")", "neither"},
        {R"("file": "other.plist")", "not a particle plist"},
        {R"("file": "held.plist", "max_particles": 2e6)", "limit"},
        {R"("file": "held.plist", "blend_func_source": 7)", "blend_func_source is 7"},
        {R"("max_particles": 9)", R"(need a "file" or an "image")"}}) {
    const std::string said = failure(scene_of({1, 1}, keys));
    EXPECT_NE(said.find(message), std::string::npos) << said;
  }
}

TEST_F(Particles, WarnWhenNothingCanShow) {
  std::string said;
  for (const Diagnostic& each : load(scene_of({1, 1}, R"("image": "dot.png")")).warnings) said += each.message;
  for (const char* key : {"max_particles", "particle_lifespan", "start_particle_size", "start_color_alpha"}) {
    EXPECT_NE(said.find(key), std::string::npos) << said;
  }
  EXPECT_TRUE(load(scene_of({1, 1}, one() + R"("image": "dot.png")")).warnings.empty());
  write_plist("p.plist", "");
  EXPECT_EQ(load(scene_of({1, 1}, R"("file": "p.plist", "image": "dot.png", "max_particles": 9)")).warnings.size(), 1);
}

TEST_F(Particles, ARibbonIsOneStreamThatCanBreak) {
  const std::string stream = colored({1, 1, 1, 0.5}) + R"("draw": "ribbon", "duration": -1, "max_particles": 10,
      "particle_lifespan": 2, "start_particle_size": 7, "finish_particle_size": 7, )";
  // Five particles, 20 pixels apart, the youngest one step old.
  const std::string jet = stream + R"("speed": 100, "position": [5, 6], )";
  const Drawing whole = draw(scene_of({100, 12}, jet), 60);
  const double disc = std::numbers::pi * 3.5 * 3.5;
  EXPECT_NEAR(whole.area(), (80 * 7 + disc) / 2, 3);
  for (int x = 8; x < 85; ++x) {
    ASSERT_TRUE(whole.has(x, 6, {128, 128, 128, 128}));
    ASSERT_TRUE(whole.has(x, 2, {64, 64, 64, 64}));
  }
  EXPECT_NEAR(draw(scene_of({100, 12}, jet + R"("break_distance": 19)"), 60).area(), 5 * disc / 2, 3);
  const Drawing necked = draw(scene_of({100, 12}, jet + R"("break_distance": 25)"), 60);
  EXPECT_TRUE(necked.has(16, 6, {128, 128, 128, 128}) && necked.has(16, 3, {0, 0, 0, 0}));

  const std::string coil =
      stream + R"("emitter_type": 1, "max_radius": 9, "min_radius": 7, "rotate_per_second": 400, "position": [15, 15])";
  int strongest = 0;
  for (const image::Rgba8 pixel : draw(scene_of({30, 30}, coil), 200).pixels)
    strongest = std::max<int>(strongest, pixel.alpha);
  EXPECT_NEAR(strongest, 128, 1);
}

}  // namespace
}  // namespace offstage::test
