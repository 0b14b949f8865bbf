#pragma once

#include <memory>

#include "base/system/thread_pool.hpp"
#include "draw/display_list.hpp"
#include "draw/meter.hpp"
#include "image/bitmap.hpp"
#include "render/choice.hpp"
#include "render/counts.hpp"

namespace offstage::render {

/// Executes display lists. It is made, used and destroyed on one thread, and a thread has one at a time. What it keeps
/// unasked between frames is a cache: it never changes a pixel.
///
/// GL starts on first need. With none, that is the machine's fault: a diagnostic for each attempt, and what to install.
class Renderer {
 public:
  /// `threads` share the CPU's work, and outlive it.
  Renderer(const Choice& choice, ThreadPool& threads);
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;
  ~Renderer();

  /// `result` takes the list's size. A list that is past a limit is bad input.
  /// True if the result is known to be opaque.
  bool draw(const draw::DisplayList& list, image::Bitmap& result);

  /// Draws the list, rounds the result to its format, and keeps it for sources to show until it is released. The
  /// list may show other textures. To show or release one that is not kept throws `std::logic_error`.
  void draw_texture(const draw::TextureId& id, const draw::DisplayList& list, draw::Storage storage);
  void release(const draw::TextureId& id);

  /// Compiles it now rather than when it is first drawn. A failure is bad input, placed in the shader's file.
  void compile(const draw::ShaderCode& code);

  /// Books what follows to `meter`, or to nothing if it is null. That changes no pixel.
  void measure(draw::Meter* meter);

  /// It starts GL.
  const gl::Driver& driver();
  const Counts& counts() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace offstage::render
