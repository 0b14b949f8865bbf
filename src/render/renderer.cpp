#include "render/renderer.hpp"

#include <optional>

#include "base/error.hpp"
#include "render/compositor.hpp"
#include "render/cpu/cpu_device.hpp"
#include "render/dry_run.hpp"
#include "render/gl/gl_device.hpp"
#include "render/prefix_cache.hpp"

namespace offstage::render {

struct Renderer::State {
  State(const Choice& chosen, ThreadPool& threads)
      : choice(chosen),
        cpu_device(choice.uses_gl ? nullptr
                                  : cpu::make_device(
                                        threads, choice.simd, [this]() -> Device& { return started_gl(); }, counts)),
        tools(choice.uses_gl ? started_gl() : *cpu_device, counts, threads) {}

  Device& started_gl() {
    if (!context) context.emplace(choice.gl);
    if (!gl_device) gl_device = opengl::make_device(*context, counts);
    return *gl_device;
  }

  /// A frame that turns out to be heavy is tried dry, so that one past a limit is refused at once.
  void begin(const draw::DisplayList& list, draw::Storage storage) {
    const draw::PixelFormat format = storage.format;
    if (list.size.empty()) throw bad_input("a picture of {} x {} has no pixels", list.size.width, list.size.height);
    tools.begin_frame(
        working_format(format), Budget(0, [&list, format] { dry_run(list, format); }),
        [&list, format] { return forecast(list, format); }, storage.is_buffer);
  }

  Choice choice;
  Counts counts;
  std::optional<gl::Context> context;
  std::unique_ptr<Device> gl_device;
  std::unique_ptr<Device> cpu_device;
  Tools tools;
  PrefixCache prefix{tools};
};

Renderer::Renderer(const Choice& choice, ThreadPool& threads) : state_(std::make_unique<State>(choice, threads)) {}

Renderer::~Renderer() = default;

bool Renderer::draw(const draw::DisplayList& list, image::Bitmap& result) {
  const draw::Meter::Span drawing(state_->counts.meter, draw::Meter::Work::drawing);
  state_->begin(list, {});
  Graphics& graphics = state_->tools.graphics;
  const Surface frame = graphics.cropped(state_->prefix.flatten(list));
  graphics.device().take(*frame.texture, result);
  return frame.opaque;
}

void Renderer::draw_texture(const draw::TextureId& id, const draw::DisplayList& list, draw::Storage storage) {
  const draw::Meter::Span drawing(state_->counts.meter, draw::Meter::Work::drawing);
  Tools& tools = state_->tools;
  state_->begin(list, storage);
  const Surface drawn = Compositor(tools).flatten(list.items, {}, PixelRect::of(list.size), list.background);
  Surface surface = tools.graphics.stored(drawn, storage);
  tools.graphics.device().flush();
  tools.pictures.keep(id, std::move(surface));
}

void Renderer::release(const draw::TextureId& id) { state_->tools.pictures.release(id); }

void Renderer::compile(const draw::ShaderCode& code) { state_->tools.graphics.device().compile(code); }

void Renderer::measure(draw::Meter* meter) { state_->counts.meter = meter; }

const gl::Driver& Renderer::driver() {
  state_->started_gl();
  return state_->context->driver();
}

const Counts& Renderer::counts() const { return state_->counts; }

}  // namespace offstage::render
