#include "gl/context.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cstdlib>
#include <thread>
#include <vector>

#include "gl/objects.hpp"
#include "gl/test_shaders.hpp"
#include "support/failure.hpp"

namespace offstage::gl {
namespace {

using test::failure_of;
using test::mentions;
using Pixel = std::array<GLubyte, 4>;

std::string backend_name() {
  const char* const name = std::getenv("OFFSTAGE_TEST_BACKEND");
  return name != nullptr ? name : "egl";
}

Choice tested(Device device = {}) { return {backend_name() == "egl" ? Backend::egl : Backend::osmesa, device}; }

Program tint_program(const Context& context) { return {context, test_shaders::cover_vert, test_shaders::tint_frag}; }

Pixel draw(const Context& context, const Program& program, int red) {
  const GladGLContext& gl = api(context);
  const Texture texture(context);
  const Framebuffer framebuffer(context);
  const VertexArray vertices(context);
  gl.BindTexture(GL_TEXTURE_2D, texture.id());
  gl.TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  gl.BindFramebuffer(GL_FRAMEBUFFER, framebuffer.id());
  gl.FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture.id(), 0);
  gl.Viewport(0, 0, 4, 4);
  gl.BindVertexArray(vertices.id());
  gl.UseProgram(program.id());
  gl.Uniform1f(program.uniform("red"), static_cast<float>(red) / 255);
  gl.DrawArrays(GL_TRIANGLES, 0, 3);
  Pixel pixel{};
  gl.ReadPixels(3, 3, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel.data());
  check_errors(context, "while drawing");
  return pixel;
}

TEST(Context, IsCoreSoftwareOnTheChosenBackEnd) {
  const Context context(tested());
  EXPECT_EQ(context.driver().backend, backend_name());
  EXPECT_TRUE(context.driver().software);
  EXPECT_GE(context.driver().largest_side, 1024);
  GLint profile = 0;
  api(context).GetIntegerv(GL_CONTEXT_PROFILE_MASK, &profile);
  EXPECT_EQ(profile, GL_CONTEXT_CORE_PROFILE_BIT);
}

TEST(Context, EachThreadDrawsWithItsOwn) {
  std::array<Pixel, 4> pixels{};
  {
    std::vector<std::jthread> workers;
    for (int red = 0; Pixel & pixel : pixels) {
      workers.emplace_back([&pixel, red] {
        const Context context(tested());
        pixel = draw(context, tint_program(context), red);
      });
      ++red;
    }
  }
  for (GLubyte red = 0; const Pixel& pixel : pixels) EXPECT_EQ(pixel, (Pixel{red++, 51, 102, 255}));
}

TEST(Context, OneThreadCanTakeTurns) {
  const Context first(tested());
  const Program program = tint_program(first);
  {
    const Context second(tested());
    EXPECT_FALSE(api(second).IsProgram(program.id()));
    first.make_current();
  }
  EXPECT_EQ(draw(first, program, 9), (Pixel{9, 51, 102, 255}));
}

TEST(Context, ANamedDeviceNeverFallsBack) {
  const Device absent{.kind = Device::Kind::numbered, .number = 99};
  EXPECT_TRUE(mentions(failure_of([&] { Context({.device = absent}); }), {"EGL: ", "no device 99", "OSMesa: "}));
  try {
    EXPECT_FALSE(Context(tested({.kind = Device::Kind::gpu})).driver().software);
  } catch (const Error& error) {
    EXPECT_EQ(error.fault(), Fault::machine);
    EXPECT_TRUE(mentions(error.what(), {"GPU", "install"}));
  }
}

TEST(Context, ReportsARecordedError) {
  const Context context(tested());
  api(context).Viewport(0, 0, -1, -1);
  EXPECT_EQ(failure_of([&] { check_errors(context, "here"); }), "OpenGL gave the error 0x0501 here");
}

TEST(Objects, AreDeletedByTheirLastOwner) {
  const Context context(tested());
  GLuint id = 0;
  {
    Buffer kept;
    {
      Buffer first(context);
      id = first.id();
      api(context).BindBuffer(GL_ARRAY_BUFFER, id);
      kept = std::move(first);
    }
    EXPECT_TRUE(api(context).IsBuffer(id));
  }
  EXPECT_FALSE(api(context).IsBuffer(id));
}

TEST(Program, AFailureCarriesTheLog) {
  const Context context(tested());
  const auto failure = [&](std::string_view fragment) {
    return failure_of([&] { Program(context, test_shaders::cover_vert, fragment); });
  };
  EXPECT_TRUE(mentions(failure("#version 330 core\nvoid main() { nonsense; }"), {"fragment", "nonsense"}));
  EXPECT_TRUE(mentions(failure("#version 330 core\nvoid absent();\nvoid main() { absent(); }"), {"link", "absent"}));
}

}  // namespace
}  // namespace offstage::gl
