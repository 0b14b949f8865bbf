#include "jobs/painter.hpp"

#include "scene/blame.hpp"

namespace offstage::jobs {

void Painter::warm_up() noexcept {
  if (renderer_ || start_failure_) return;
  try {
    renderer_.emplace(choice_);
  } catch (...) {
    start_failure_ = std::current_exception();
  }
}

render::Renderer& Painter::renderer() {
  warm_up();
  if (!renderer_) std::rethrow_exception(start_failure_);
  return *renderer_;
}

TextureStore& Painter::textures() {
  if (!textures_) textures_.emplace(renderer());
  return *textures_;
}

const image::Bitmap& Painter::paint(const scene::Scene& scene, std::int64_t frame, const scene::View& view) {
  TextureStore& store = textures();
  try {
    store.begin_frame(scene::digest_of(scene, view));
    renderer().draw(scene::evaluate(scene, frame, view, store), bitmap_);
    store.end_frame();
  } catch (const Error& error) {
    throw scene::blame(error, scene);
  }
  return bitmap_;
}

}  // namespace offstage::jobs
