#include "jobs/run/frame_worker.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "image/alpha.hpp"
#include "jobs/plan/dry_run.hpp"
#include "scene/evaluate/blame.hpp"

namespace offstage::jobs {

void FrameWorker::warm_up() noexcept {
  if (renderer_ || start_failure_) return;
  try {
    Stats::timed(stats_, Stats::Stage::start, [&] { renderer_.emplace(choice_, threads_); });
  } catch (...) {
    start_failure_ = std::current_exception();
  }
}

render::Renderer& FrameWorker::renderer() {
  warm_up();
  if (!renderer_) std::rethrow_exception(start_failure_);
  return *renderer_;
}

TextureStore& FrameWorker::textures() {
  if (!textures_) textures_.emplace(renderer());
  return *textures_;
}

void FrameWorker::compile(const draw::ShaderCodes& shaders) {
  std::vector<Diagnostic> errors;
  for (const auto& code : shaders) {
    try {
      render::Renderer& started = renderer();
      Stats::timed(stats_, Stats::Stage::compile, [&] { started.compile(*code); });
    } catch (const Error& error) {
      if (error.fault() == Fault::machine) throw;
      for (const Diagnostic& each : error.diagnostics()) {
        if (std::ranges::count(errors, each) == 0) errors.push_back(each);
      }
    }
  }
  if (!errors.empty()) throw Error(Fault::input, std::move(errors));
}

const image::Bitmap& FrameWorker::paint(const scene::Scene& scene, std::int64_t frame, const scene::View& view) {
  compile(scene.shaders);
  TextureStore& store = textures();
  const render::Counts before = renderer().counts();
  if (stats_ != nullptr) {
    store.meter = &meter_.emplace();
    renderer().measure(store.meter);
  }
  try {
    store.begin_frame(scene::digest_of(scene, view), [&] { dry_run(scene, frame, view); });
    is_known_opaque_ = renderer().draw(scene::evaluate(scene, frame, view, store), bitmap_);
    store.end_frame();
  } catch (const Error& error) {
    throw scene::blame(error, scene);
  }
  if (meter_) {
    meter_->stop();
    stats_->add_frame(scene, *meter_, before, renderer().counts());
  }
  return bitmap_;
}

ByteView FrameWorker::encode(const image::Bitmap& bitmap, image::EncodeOptions options) {
  options.pool = &threads_;
  options.is_known_opaque = &bitmap == &bitmap_ && is_known_opaque_;
  return Stats::timed(stats_, Stats::Stage::encode, [&]() -> ByteView {
    const std::span<const image::Rgba8> pixels = bitmap.pixels();
    if (options.format == image::Format::rgba && (options.is_known_opaque || image::is_opaque(pixels)))
      return {reinterpret_cast<const std::uint8_t*>(pixels.data()), pixels.size_bytes()};
    return encoder_.encode(bitmap, options);
  });
}

}  // namespace offstage::jobs
