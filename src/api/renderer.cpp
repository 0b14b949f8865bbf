#include "offstage/renderer.hpp"

#include <charconv>
#include <cmath>
#include <mutex>
#include <utility>

#include "api/access.hpp"
#include "api/guard.hpp"
#include "base/limits.hpp"
#include "base/strings/spelling.hpp"
#include "jobs/run/cores.hpp"
#include "jobs/run/frame_worker.hpp"
#include "jobs/run/workers.hpp"

namespace offstage {
namespace {

gl::Backend backend_of(std::string_view name) {
  if (name == "auto") return gl::Backend::automatic;
  if (name == "egl") return gl::Backend::egl;
  if (name == "osmesa") return gl::Backend::osmesa;
  throw bad_input(R"(backend is {}; expected "auto", "egl" or "osmesa")", in_quotes(name));
}

gl::Device device_of(std::string_view name) {
  using Kind = gl::Device::Kind;
  if (name.empty()) return {};
  if (name == "software") return {Kind::software};
  if (name == "gpu") return {Kind::gpu};
  int number = -1;
  if (std::from_chars(name.begin(), name.end(), number).ptr == name.end() && number >= 0)
    return {Kind::numbered, number};
  throw bad_input(R"(device is {}; expected "software", "gpu" or a device's number)", in_quotes(name));
}

render::Choice choice_of(const GlOptions& options) {
  const std::string& name = options.renderer;
  if (!name.empty() && name != "cpu" && name != "gl")
    throw bad_input(R"(renderer is {}; expected "cpu" or "gl")", in_quotes(name));
  const gl::Choice gl{backend_of(options.backend), device_of(options.device)};
  return {.uses_gl = name.empty() ? gl.is_named() : name == "gl", .gl = gl};
}

}  // namespace

struct Renderer::State {
  explicit State(const render::Choice& choice) : workers_(own_.emplace(choice, jobs::allowed_cores())) {}
  explicit State(jobs::Workers& workers) : workers_(workers) {}

  void run(const std::function<void(jobs::FrameWorker&)>& work) {
    const std::lock_guard lock(turn_);
    workers_.run_one(work);
  }

 private:
  std::optional<jobs::Workers> own_;
  jobs::Workers& workers_;
  std::mutex turn_;
};

Renderer api::Access::handle(jobs::Workers& workers) {
  return Renderer(Handle(std::make_shared<Renderer::State>(workers)));
}

Renderer::Renderer(const GlOptions& options)
    : state_(api::guarded([&] { return std::make_shared<State>(choice_of(options)); })) {}

Picture Renderer::render(const Scene& scene, const RenderOptions& options) const {
  return api::guarded([&] {
    api::check_range("frame", options.frame, 0, limits::frame);
    if (!std::isfinite(options.scale) || options.scale <= 0) {
      throw bad_input("scale is {}; expected a number above 0", options.scale);
    }
    const scene::Scene& loaded = api::Access::inside(scene);
    const scene::View view{options.scale, options.nodes, options.exclude, options.texture};
    scene::check_view(loaded, view);
    image::Bitmap bitmap;
    state_->run([&](jobs::FrameWorker& worker) {
      worker.paint(loaded, options.frame, view);
      bitmap = worker.take_bitmap();
    });
    return api::Access::handle(std::move(bitmap), 1 / loaded.fps);
  });
}

GlDriver Renderer::driver() const {
  return api::guarded([&] {
    gl::Driver driver;
    state_->run([&](jobs::FrameWorker& worker) { driver = worker.driver(); });
    return GlDriver{driver.backend, driver.renderer, driver.version, driver.software, driver.largest_side};
  });
}

}  // namespace offstage
