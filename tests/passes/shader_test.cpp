#include <fmt/format.h>

#include <string>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "render/renderer.hpp"
#include "scene/scene.hpp"
#include "support/program.hpp"
#include "support/studio.hpp"

namespace offstage::test {
namespace {

constexpr std::string_view identity = "vec4 effect(vec2 uv) { return source(uv); }";
/// Red in the top-left quarter, green beside it, blue under it.
constexpr std::string_view quarters =
    "vec4 effect(vec2 uv) { vec2 s = step(0.5, uv); return vec4((1.0 - s.x) * (1.0 - s.y), s, 1); }";

std::string pass(std::string_view more = "") {
  return fmt::format(R"({{"type": "shader", "file": "fx.frag", {}}})", more);
}

std::string whole(std::string_view more = "", std::string_view size = "1, 1", std::string_view rest = "") {
  return fmt::format(R"({{"size": [{}], "fps": 10, {} "passes": [{}]}})", size, rest, pass(more));
}

std::string with_node(std::string_view size, std::string_view node, std::string_view rest = "") {
  return fmt::format(R"({{"size": [{}], {} "nodes": [{{{}}}]}})", size, rest, node);
}

class Shaders : public testing::Test, public Studio {
 protected:
  void effect(std::string_view declarations, std::string_view color) const {
    write("fx.frag", fmt::format("{}\nvec4 effect(vec2 uv) {{ return {}; }}", declarations, color));
  }
  void toy(std::string_view color) const {
    write("fx.frag", fmt::format("void mainImage(out vec4 c, in vec2 p) {{ c = {}; }}", color));
  }
};

TEST_F(Shaders, UniformsOfEveryTypeArrive) {
  struct Case {
    std::string_view declarations, color, values;
  };
  // Each comes to (0.2, 0.4, 0.6, 1) at half a second.
  for (const auto& [declarations, color, values] : std::vector<Case>{
           {"uniform float a, b; uniform int n;", "vec4(a, b, n / 5.0, 1)", R"("a": 0.2, "b": 0.4, "n": 3)"},
           {"uniform bool a; uniform bvec2 b; uniform uint n;",
            "vec4(a ? 0.2 : 0.0, b.y && !b.x ? 0.4 : 0.0, n == 4000000000u ? 0.6 : 0.0, 1)",
            R"("a": true, "b": [false, true], "n": 4000000000)"},
           {"uniform vec3 c;", "vec4(c, 1)", R"("c": "#336699")"},
           {"uniform highp vec4 c;", "c",
            R"("c": {"keys": [{"time": 0, "value": "black"}, {"time": 1, "value": [0.4, 0.8, 1.2, 1]}]})"},
           {"uniform ivec3 c;", "vec4(c / 5.0, 1)",
            R"("c": [1, {"keys": [{"time": 0, "value": 0}, {"time": 1, "value": 4}]}, 3])"},
           {"uniform mat2 m;", "vec4(m * vec2(0, 1), m[0][1], 1)", R"("m": [0, 0.6, 0.2, 0.4])"},
           {"uniform mat2x3 m;", "vec4(m[1], 1)", R"("m": [[0, 0, 0], [0.2, 0.4, 0.6]])"},
           {"#define N 2\nconst int M = N * (N + 1) - 3; uniform float a[M];", "vec4(a[0], a[1], a[2], 1)",
            R"("a": {"keys": [{"time": 0, "value": [0, 0, 0]}, {"time": 1, "value": [0.4, 0.8, 1.2]}]})"},
           {"uniform vec3[3] a;", "vec4(a[1], 1)", R"("a": ["red", "#369", [0, 0, 0]])"},
           {"struct L { float k; vec2 v; }; uniform L l[1];", "vec4(l[0].k, l[0].v, 1)",
            R"("l[0].k": 0.2, "l[0].v": [0.4, 0.6])"},
           {"#if defined(X) || 0\nuniform int a;\n#else\nuniform float a;\n#endif // uniform int a;",
            "vec4(a, 0.4, 0.6, 1)", R"("a": 0.2)"},
           {"uniform float unused; uniform float a = 0.2;", "vec4(a, 0.4, 0.6, 1)", R"("unused": 1)"},
           {"uniform float u_time;", "vec4(u_size.x / 5.0, u_time - 0.1, (u_frame - 2) / 5.0, 1)", ""}}) {
    effect(declarations, color);
    const scene::Scene scene = load(whole(fmt::format(R"("uniforms": {{{}}})", values)));
    EXPECT_TRUE(draw(scene, 5).has(0, 0, {51, 102, 153, 255})) << declarations;
    EXPECT_TRUE(scene.warnings.empty()) << declarations;
  }
}

TEST_F(Shaders, AnInitialiserOutlivesAnotherPassesValue) {
  effect("uniform vec4 c = vec4(0, 0, 1, 1);", "c");
  EXPECT_EQ(draw(whole(R"("uniforms": {"c": "red"})")).letters(), "R");
  EXPECT_EQ(draw(whole()).letters(), "B");
}

TEST_F(Shaders, MistakesInTheSceneAreNamed) {
  effect("uniform float gain; uniform int n; uniform vec3 c; uniform float a[2]; uniform sampler2D noise;",
         "vec4(gain)");
  for (const auto& [keys, message] : std::vector<std::pair<std::string_view, std::string_view>>{
           {R"("uniforms": {"gian": 1})",
            R"(/uniforms/gian: fx.frag declares no uniform "gian"; did you mean "gain"?)"},
           {R"("uniforms": {"gain": [1, 2]})", R"("gain" is declared as float, so it takes a number, not a list of 2)"},
           {R"("uniforms": {"gain": true})", "takes a number, not true"},
           {R"("uniforms": {"n": 1.5})", "whole number"},
           {R"("uniforms": {"c": "#ff000080"})", "alpha"},
           {R"("uniforms": {"c": {"keys": [{"time": 0, "value": 1}]}})", "/c/keys/0/value: "},
           {R"("uniforms": {"a": [1]})", "float[2]"},
           {R"("uniforms": {"noise": 1})", R"(belongs in "inputs")"},
           {R"("uniforms": {"u_time": 1})", "given by offstage"},
           {R"("inputs": {"nose": {}})", R"(did you mean "noise"?)"},
           {R"("inputs": {"noise": {"texture": "t"}})", "unknown texture"},
           {R"("defines": {"A": "1\n#error"})", "one GLSL expression"},
           {R"("defines": {"A": "1 /*"})", "one GLSL expression"},
           {R"("defines": {"A B": 1})", "name of a macro"}}) {
    EXPECT_TRUE(mentions(failure(whole(keys)), {message}));
  }
  const scene::Scene scene = load(whole(R"("uniforms": {"n": 1, "c": "red", "a": [1, 2]}, "defines": {"gian": 1})"));
  std::string warnings;
  for (const Diagnostic& warning : scene.warnings) warnings += warning.text();
  EXPECT_TRUE(
      mentions(warnings, {R"(fx.frag:1: "gain" has nothing in "uniforms")", R"("noise" has nothing in "inputs")",
                          R"(does not use "gian"; did you mean "gain"?)"}));
}

TEST_F(Shaders, CompileErrorsAreAtTheUsersLine) {
  for (const std::string_view text : {
           "vec4 effect(vec2 uv) {\n\n  return nope;\n}",
           "\xEF\xBB\xBF#version 330 core\r\nvec4 effect(vec2 uv) {\r\n  return nope;\r\n}",
           "/* a\r*/ #version 300 es\rvec4 effect(vec2 uv) { return nope; }",
           "#extension GL_ARB_texture_gather : enable\n#line 40\nvec4 effect(vec2 uv) { return nope; }",
           "\n\n#extension GL_no_such : require\nvec4 effect(vec2 uv) { return vec4(0); }",
           "\n\n#error stop\nvec4 effect(vec2 uv) { return vec4(0); }",
           "vec4 effect(vec2 uv) {\n\n  return vec4(0);\n\n",
           "\n\nvec3 effect(vec2 uv) { return vec3(0); }",
           "\n\nvec4 absent();\nvec4 effect(vec2 uv) { return absent(); }",
           "\n\nvec4 loop(vec2 p) { return loop(p); }\nvec4 effect(vec2 uv) { return loop(uv); }",
           "\n\nuniform samplerCube sky;\nvec4 effect(vec2 uv) { return texture(sky, uv.xyy); }",
           "void mainImage(out vec4 c, vec2 p) {\n\n  c = 1.0; }",
           "\n\nvoid main() {}",
           "\n\nin vec2 v;\nvec4 effect(vec2 uv) { return v.xyxy; }",
       }) {
    write("fx.frag", text);
    const std::string hidden = R"("type": "group", "visible": false, "passes": [)" + pass() + "]";
    EXPECT_TRUE(mentions(failure(with_node("1, 1", hidden)), {"fx.frag:3: "})) << text;
  }
}

TEST_F(Shaders, DefinesStandBeforeTheFile) {
  effect("#if ON && !OFF\nuniform float a[N];\n#endif", "vec4(a[1], K, COLOR.b, 1)");
  EXPECT_TRUE(
      draw(
          whole(
              R"x("defines": {"ON": true, "OFF": false, "N": 2, "K": 0.4, "COLOR": "vec3(0.6)"}, "uniforms": {"a": [0, 0.2]})x"))
          .has(0, 0, {51, 102, 153, 255}));
}

TEST_F(Shaders, UvFollowsTheOwner) {
  write("fx.frag", quarters);
  const std::string box = R"("type": "group", "size": [2, 2], "passes": [)" + pass() + "]";
  EXPECT_EQ(draw(with_node("3, 2", box + R"(, "position": [1, 0])")).letters(), ".RG .BC");
  EXPECT_EQ(draw(with_node("2, 3", box, R"("coordinates": "cocos",)")).letters(), ".. RG BC");
  EXPECT_EQ(draw(with_node("2, 2", box + R"(, "position": [2, 0], "rotation": 90)")).letters(), "BR CG");
  EXPECT_EQ(draw(with_node("4, 1", box + R"(, "scale": [2, 1])")).letters(), "RRGG");
  EXPECT_EQ(draw(with_node("2, 1", box), 0, {.scale = 2}).letters(), "RRGG RRGG");
  EXPECT_NEAR(draw(with_node("40, 40", box + R"(, "position": [20, 2], "scale": 10, "rotation": 30)")).area(), 400, 1);
  effect("", "vec4(u_size / 10.0, gl_FragCoord.y / 10.0, 1)");
  EXPECT_TRUE(draw(with_node("2, 2", box), 0, {.scale = 2}).has(0, 3, {51, 51, 89, 255}));
}

TEST_F(Shaders, ReturningTheSourceChangesNothing) {
  write("fx.frag", identity);
  write_png("a.png", "RG BW");
  for (const std::string node :
       {R"("type": "sprite", "image": "a.png", "size": [9, 7], "position": [3.3, 2.6])",
        R"("type": "rect", "size": [9, 7], "fill": "#f808", "position": [8, 1], "rotation": 33)",
        R"("type": "circle", "radius": 5.2, "fill": "teal", "position": [14.4, 7])"}) {
    EXPECT_TRUE(
        draw(with_node("16, 16", node + R"(, "passes": [)" + pass() + "]")).matches(draw(with_node("16, 16", node)), 1))
        << node;
  }
}

TEST_F(Shaders, ReachLetsItDrawOutsideAndTheSourceIsTransparentThere) {
  effect("", "source(uv - vec2(1.0 / u_size.x, 0))");
  const std::string box = R"("type": "rect", "fill": "red", "size": [2, 1], "passes": [)";
  EXPECT_EQ(draw(with_node("4, 1", box + pass() + "]")).letters(), ".R..");
  EXPECT_EQ(draw(with_node("4, 1", box + pass(R"("reach": 2)") + "]")).letters(), ".RR.");
}

TEST_F(Shaders, ABackdropReadsBeyondItsBox) {
  effect("", "source(uv + vec2(2, 0))");
  write_png("a.png", "RGBW");
  EXPECT_EQ(draw(fmt::format(R"({{"size": [4, 1], "nodes": [{{"type": "sprite", "image": "a.png"}},
      {{"type": "group", "position": [1, 0], "size": [1, 1], "backdrop": [{}]}}]}})",
                             pass()))
                .letters(),
            "RWBW");
}

TEST_F(Shaders, InputsAreUprightInBothDialects) {
  write_png("a.png", "RG BW");
  const std::string textures = R"("textures": {"t": {"image": "a.png"}}, "coordinates": "cocos",)";
  for (const std::string_view input : {R"({"image": "a.png"})", R"({"texture": "t"})"}) {
    const std::string scene = whole(fmt::format(R"("inputs": {{"iChannel2": {}}})", input), "2, 2", textures);
    effect("uniform sampler2D iChannel2;", "texture(iChannel2, uv)");
    EXPECT_EQ(draw(scene).letters(), "RG BW");
    toy("texture(iChannel2, p / iChannelResolution[2].xy)");
    EXPECT_EQ(draw(scene).letters(), "RG BW");
  }
  toy("texelFetch(iChannel0, ivec2(p.x, 0), 0)");
  EXPECT_EQ(draw(whole("", "2, 2", R"("nodes": [{"type": "sprite", "image": "a.png"}],)")).letters(), "BW BW");
}

TEST_F(Shaders, ShadertoysNamesAreGiven) {
  toy("vec4(gl_FragCoord.xy / iResolution.xy, dFdy(p.y), 0)");
  EXPECT_TRUE(draw(whole("", "2, 2")).has(0, 0, {64, 191, 255, 255}));
  toy("vec4(iTime + iTimeDelta, float(iFrame) / iFrameRate + iMouse.x, iChannelTime[3] + iDate.w + iSampleRate / "
      "441000.0, 0)");
  EXPECT_TRUE(draw(whole(R"("uniforms": {"iMouse": [0.5, 0, 0, 0]})"), 3).has(0, 0, {102, 204, 178.5, 255}));
}

TEST_F(Shaders, InputsArePartOfTheTextureGraph) {
  effect("uniform sampler2D last;", "vec4(texture(last, uv).r + 0.001, 0, 0, 1)");
  const auto scene = [](std::string_view more) {
    return with_node("1, 1", R"("type": "sprite", "texture": "t")",
                     fmt::format(R"("textures": {{"t": {{"size": [1, 1], "format": "rgba16f", {} "passes": [{}]}}}},)",
                                 more, pass(R"("inputs": {"last": {"texture": "t"}})")));
  };
  EXPECT_TRUE(mentions(failure(scene("")), {"a cycle of textures"}));
  EXPECT_TRUE(draw(scene(R"("persist": true,)"), 99).has(0, 0, {25.5, 0, 0, 255}));
}

TEST_F(Shaders, WildResultsAreTamed) {
  effect("uniform float zero = 0.0;", "vec4(zero / zero, 1.0 / zero, -3.0, 7.0)");
  EXPECT_EQ(draw(whole()).letters(), "G");
  effect("", "vec4(1, 1, 0, 0.2)");
  EXPECT_TRUE(draw(whole()).has(0, 0, {51, 51, 0, 51}));
  write("fx.frag", "vec4 effect(vec2 uv) { if (uv.x < 0.5) discard; return vec4(1); }");
  EXPECT_EQ(draw(whole("", "2, 1")).letters(), ".W");
}

TEST_F(Shaders, VariablesStartAtZeroAsInWebGl) {
  write("fx.frag", R"(
      #define V vec2
      struct S { float a, b; };
      float total, half_of_it = 0.5;
      float add(float x, float y);
      void mainImage(out vec4 c, vec2 p) {
        S s = S(0.0, 0.01);
        highp V sum, one = vec2(max(s.a, 1.0), 1);
        for (float i; i++ < p.x;) { c.r += s.b; sum += one; total += 0.02; }
        c.gb = vec2(sum.y / 100.0, total);
      })");
  EXPECT_TRUE(draw(whole("", "64, 1")).has(39, 0, {102, 102, 204, 255}));
}

TEST_F(Shaders, AProgramIsCompiledOnceUnderAnyName) {
  write("fx.frag", identity);
  write("copy.frag", identity);
  const scene::Scene scene = load(R"({"size": [1, 1], "passes": [{"type": "shader", "file": "fx.frag"},
      {"type": "shader", "file": "copy.frag"}, {"type": "shader", "file": "fx.frag", "defines": {"uv": "p"}}]})");
  // A thread has one renderer at a time.
  std::jthread([&] {
    ThreadPool alone;
    render::Renderer renderer({.uses_gl = true}, alone);
    for (int round = 0; round < 2; ++round) {
      for (const auto& code : scene.shaders) renderer.compile(*code);
    }
    EXPECT_EQ(renderer.counts().programs, 2);
  }).join();
}

TEST_F(Shaders, ProgramsThatNoRecentFrameUsedAreLetGo) {
  write("fx.frag", identity);
  std::string passes;
  constexpr int count = 50;
  for (int i = 0; i < count; ++i)
    passes += fmt::format(R"({{"type": "shader", "file": "fx.frag", "defines": {{"uv": "p{}"}}}},)", i);
  const scene::Scene scene = load(fmt::format(R"({{"size": [1, 1], "passes": [{}]}})", passes));
  std::jthread([&] {
    ThreadPool alone;
    render::Renderer renderer({.uses_gl = true}, alone);
    image::Bitmap picture;
    const auto draw_frame = [&](std::span<const std::shared_ptr<const draw::ShaderCode>> codes) {
      const std::int64_t before = renderer.counts().programs;
      for (const auto& code : codes) renderer.compile(*code);
      const std::int64_t compiled = renderer.counts().programs - before;
      renderer.draw({.size = {1, 1}}, picture);
      return compiled;
    };
    EXPECT_EQ(draw_frame(scene.shaders), count);
    EXPECT_EQ(draw_frame(scene.shaders), 0);
    for (int frame = 0; frame < 20; ++frame) draw_frame({});
    EXPECT_GT(draw_frame(scene.shaders), 0);
  }).join();
}

TEST(ShaderRuns, CheckRefusesWhatNoTextureCanHold) {
  const Program program;
  program.write("toy.frag", "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p); }");
  for (const std::string_view pass : {R"({"type": "shader", "file": "toy.frag"})", R"({"type": "uv"})"}) {
    program.write("s.json", fmt::format(R"({{"size": [8, 8], "nodes": [{{"type": "group", "isolate": true, "children": [
        {{"type": "rect", "size": [8, 20000], "fill": "red", "passes": [{}]}}]}}]}})",
                                        pass));
    const Outcome checked = program.run({"check", "s.json"});
    EXPECT_EQ(checked.status, 2);
    EXPECT_TRUE(mentions(checked.err, {"8 x 20000", "limit"}));
  }
  std::string stops;
  for (int i = 0; i < 20'000; ++i) stops += R"([0, "red"],)";
  program.write("s.json", fmt::format(R"({{"size": [8, 8], "nodes": [{{"type": "rect", "size": [8, 8],
      "fill": {{"type": "linear", "from": [0, 0], "to": [8, 0], "stops": [{}]}}}}]}})",
                                      stops));
  EXPECT_TRUE(mentions(program.run({"check", "s.json"}).err, {"20000 stops", "limit"}));
  const auto status_of = [&](std::string_view command, int width, int sigma) {
    program.write("s.json", fmt::format(R"({{"size": [16384, 2], "nodes": [{{"type": "rect", "size": [{}, 2],
        "fill": "red", "passes": [{{"type": "blur", "sigma": {}}}]}}]}})",
                                        width, sigma));
    return (command == "check" ? program.run({"check", "s.json"}) : program.run({"render", "s.json", "-o", "a.png"}))
        .status;
  };
  for (const std::string_view command : {"check", "render"}) {
    EXPECT_EQ(status_of(command, 20'000, 3), 2) << command;
    EXPECT_EQ(status_of(command, 16'384, 3), 2) << command;
    EXPECT_EQ(status_of(command, 16'300, 3), 0) << command;
    EXPECT_EQ(status_of(command, 20'000, 100), 0) << command;
  }
}

TEST_F(Shaders, AnInputThatNoTextureCanHoldIsRefusedWhenItIsLoaded) {
  write("fx.frag", "uniform sampler2D tall; vec4 effect(vec2 uv) { return texture(tall, uv); }");
  write_png("tall.png", {1, 20'000}, [](int, int) { return Levels{}; });
  EXPECT_TRUE(mentions(failure_of([&] { load(whole(R"("inputs": {"tall": {"image": "tall.png"}})")); }),
                       {"/inputs/tall/image", "1 x 20000", "limit"}));
}

TEST(ShaderRuns, CheckAndRenderListEveryErrorAndWriteNothing) {
  const Program program;
  program.write("fx.frag", "\nvec4 effect(vec2 uv) { return nope; }");
  program.write("a.json", R"({"size": [1, 1]})");
  program.write("b.json", whole(R"("raech": 1)"));
  program.write("c.json", whole());
  const Outcome checked = program.run({"check", "b.json"});
  EXPECT_EQ(checked.status, 2);
  EXPECT_TRUE(mentions(checked.err, {"raech", "fx.frag:2: "}));
  EXPECT_EQ(program.run({"render", "a.json", "c.json", "-o", "out/{name}.png"}).status, 2);
  EXPECT_TRUE(program.files("out").empty());
}

TEST(ShaderRuns, AChangedFileIsDrawnAgainAndBlamed) {
  const Program program;
  program.write("s.json", whole());
  program.write("fx.frag", identity);
  const std::vector<std::string> render{"render", "s.json", "-o", "out/a.png", "--incremental", "--json"};
  program.run(render);
  EXPECT_EQ(json_at(program.run(render).json(), "written"), "[]");
  EXPECT_EQ(program.run({"test", "s.json", "--update"}).status, 0);
  program.write("fx.frag", quarters);
  EXPECT_EQ(json_at(program.run(render).json(), "skipped"), "[]");
  const spec::Value report = program.run({"test", "s.json", "--json"}).json();
  EXPECT_TRUE(mentions(json_at(report.place_of("tests").items().front(), "causes"), {"fx.frag"}));
}

}  // namespace
}  // namespace offstage::test
