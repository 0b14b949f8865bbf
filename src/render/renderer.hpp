#pragma once

#include <cstdint>
#include <memory>

#include "draw/display_list.hpp"
#include "draw/meter.hpp"
#include "gl/choice.hpp"
#include "image/bitmap.hpp"

namespace offstage::render {

/// Work done since the renderer was made.
struct Counts {
  std::int64_t draw_calls = 0;  ///< GL's, and each time that the CPU draws a patch or the stamps that wait.
  std::int64_t uploads = 0;
  std::int64_t programs = 0;
  std::int64_t layers = 0;
  std::int64_t layer_pixels = 0;
  draw::Meter* meter = nullptr;  ///< Set while the time of that work is wanted too.
};

/// Who draws the patches and blurs that either could. `automatic` is the CPU under a software driver, where that
/// is far quicker. `portable` is the CPU without its vector instructions.
enum class Method : std::uint8_t { automatic, processor, portable, gl };

/// Executes display lists in a GL context of its own. It is made, used and destroyed on one thread, and a thread has
/// one at a time. What it keeps unasked between frames is a cache: it never changes a pixel.
class Renderer {
 public:
  /// With no GL, the machine's fault: a diagnostic for each attempt, and what to install.
  explicit Renderer(const gl::Choice& choice, Method method = Method::automatic);
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;
  ~Renderer();

  /// `result` takes the list's size. A picture or layer over the driver's limit is bad input.
  void draw(const draw::DisplayList& list, image::Bitmap& result);

  /// Draws the list, rounds the result to its format, and keeps it for sources to show until it is released. The
  /// list may show other textures. To show or release one that is not kept throws `std::logic_error`.
  void draw_texture(const draw::TextureId& id, const draw::DisplayList& list, draw::Storage storage);
  void release(const draw::TextureId& id);

  /// Compiles it now rather than when it is first drawn. A failure is bad input, placed in the shader's file.
  void compile(const draw::ShaderCode& code);

  /// Books what follows to `meter`, or to nothing if it is null. That changes no pixel.
  void measure(draw::Meter* meter);

  const gl::Driver& driver() const;
  const Counts& counts() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace offstage::render
