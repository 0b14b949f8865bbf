#pragma once

#include <cstdint>
#include <exception>
#include <optional>
#include <utility>

#include "image/bitmap.hpp"
#include "image/codec/encode.hpp"
#include "jobs/run/stats.hpp"
#include "jobs/run/texture_store.hpp"
#include "render/choice.hpp"
#include "render/renderer.hpp"
#include "scene/evaluate/evaluate.hpp"

namespace offstage::jobs {

/// The one way from a scene to pixels: every command draws through it. It belongs to the thread that made it.
class FrameWorker {
 public:
  explicit FrameWorker(const render::Choice& choice, Stats* stats = nullptr) : choice_(choice), stats_(stats) {}

  /// Starts the renderer ahead of need. A failure waits until something is drawn, so that bad input is reported before
  /// it.
  void warm_up() noexcept;
  /// The same, but it throws the failure.
  void start() { renderer(); }

  /// How many threads share the work on each picture. That changes no pixel.
  void use_threads(int threads) { threads_.resize(threads); }

  /// The result is valid until the next call.
  const image::Bitmap& paint(const scene::Scene& scene, std::int64_t frame, const scene::View& view);
  /// That result, to keep.
  image::Bitmap take_bitmap() { return std::exchange(bitmap_, {}); }

  /// Fails with the errors of all that do not compile. With none, it starts no GL.
  void compile(const draw::ShaderCodes& shaders);

  /// The result is valid until the next use of the encoder, and no longer than the bitmap.
  ByteView encode(const image::Bitmap& bitmap, image::EncodeOptions options);
  image::Encoder& encoder() { return encoder_; }
  /// Null unless the run is measured.
  Stats* stats() const { return stats_; }
  bool draws_in_gl() const { return choice_.uses_gl; }
  /// It starts GL.
  const gl::Driver& driver() { return renderer().driver(); }
  const TextureStore::Counts& texture_counts() { return textures().counts(); }

 private:
  render::Renderer& renderer();
  TextureStore& textures();

  render::Choice choice_;
  Stats* stats_;
  ThreadPool threads_;
  std::optional<draw::Meter> meter_;  ///< Of the latest frame.
  std::optional<render::Renderer> renderer_;
  std::optional<TextureStore> textures_;
  std::exception_ptr start_failure_;
  image::Bitmap bitmap_;
  bool is_known_opaque_ = false;
  image::Encoder encoder_;
};

}  // namespace offstage::jobs
