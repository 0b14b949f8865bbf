#include "render/renderer.hpp"

#include "base/error.hpp"
#include "render/compositor.hpp"

namespace offstage::render {

struct Renderer::State {
  State(const gl::Choice& choice, BlurMethod blur)
      : context(choice),
        tools(context, counts,
              blur == BlurMethod::gl || (blur == BlurMethod::automatic && !context.driver().software)) {}

  gl::Context context;
  Counts counts;
  Tools tools;
};

Renderer::Renderer(const gl::Choice& choice, BlurMethod blur) : state_(std::make_unique<State>(choice, blur)) {}

Renderer::~Renderer() = default;

void Renderer::draw(const draw::DisplayList& list, image::Bitmap& result) {
  if (list.size.empty()) throw bad_input("a picture of {} x {} has no pixels", list.size.width, list.size.height);
  Tools& tools = state_->tools;
  tools.begin_frame();
  const Surface frame = Compositor(tools).flatten(list.items, {}, PixelRect::of(list.size), list.background);
  tools.painter.read(frame, result);
  gl::check_errors(state_->context, "while drawing a frame");
}

const gl::Driver& Renderer::driver() const { return state_->context.driver(); }

const Counts& Renderer::counts() const { return state_->counts; }

}  // namespace offstage::render
