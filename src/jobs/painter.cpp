#include "jobs/painter.hpp"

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

const image::Bitmap& Painter::paint(const scene::Scene& scene, std::int64_t frame, const scene::View& view) {
  const draw::DisplayList list = scene::evaluate(scene, frame, view);
  renderer().draw(list, bitmap_);
  return bitmap_;
}

}  // namespace offstage::jobs
