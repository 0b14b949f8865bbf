#include "render/renderer.hpp"

#include "base/error.hpp"
#include "render/compositor.hpp"
#include "render/cost.hpp"
#include "render/ground.hpp"
#include "render/storage.hpp"

namespace offstage::render {

struct Renderer::State {
  State(const gl::Choice& choice, Method method) : context(choice), tools(context, counts, method) {}

  void begin(const draw::DisplayList& list, const Working& working) {
    if (list.size.empty()) throw bad_input("a picture of {} x {} has no pixels", list.size.width, list.size.height);
    tools.begin_frame(working);
  }

  gl::Context context;
  Counts counts;
  Tools tools;
  Ground ground{tools};
};

Renderer::Renderer(const gl::Choice& choice, Method method) : state_(std::make_unique<State>(choice, method)) {}

Renderer::~Renderer() = default;

void Renderer::draw(const draw::DisplayList& list, image::Bitmap& result) {
  const draw::Meter::Span drawing(state_->counts.meter, draw::Meter::Work::drawing);
  check_cost(list, {});
  state_->begin(list, {});
  state_->tools.painter.give_up(state_->ground.flatten(list), result);
  gl::check_errors(state_->context, "while drawing a frame");
}

void Renderer::draw_texture(const draw::TextureId& id, const draw::DisplayList& list, draw::Storage storage) {
  const draw::Meter::Span drawing(state_->counts.meter, draw::Meter::Work::drawing);
  Tools& tools = state_->tools;
  const Working working{.floats = storage.format == draw::PixelFormat::rgba16f, .exact_size = list.size};
  check_cost(list, storage.format);
  state_->begin(list, working);
  Surface surface = stored(
      tools.painter, Compositor(tools).flatten(list.items, {}, PixelRect::of(list.size), list.background), storage);
  tools.painter.flush();
  gl::check_errors(state_->context, "while drawing a texture");
  tools.pictures.keep(id, std::move(surface));
}

void Renderer::release(const draw::TextureId& id) { state_->tools.pictures.release(id); }

void Renderer::compile(const draw::ShaderCode& code) { state_->tools.shaders.get(code); }

void Renderer::measure(draw::Meter* meter) { state_->counts.meter = meter; }

const gl::Driver& Renderer::driver() const { return state_->context.driver(); }

const Counts& Renderer::counts() const { return state_->counts; }

}  // namespace offstage::render
