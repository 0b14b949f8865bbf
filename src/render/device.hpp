#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "draw/display_list.hpp"
#include "draw/shader_code.hpp"
#include "image/bitmap.hpp"
#include "image/blur.hpp"
#include "render/coverage/coverage.hpp"
#include "render/shade.hpp"

namespace offstage::render {

/// Each pixel moves from what it was towards the blend of the shade with it, as far as it is covered. A command owns
/// what it refers to, so it can wait in a queue.
struct DrawCommand {
  Shade shade;
  Coverage coverage;
  draw::Blend blend;
  draw::NodeIndex node = draw::NodeIndex::none;  ///< Whose fault it is if the shape is past a limit.
};

/// One run of a user's GLSL.
struct ShaderCall {
  struct Input {
    std::string name;
    std::shared_ptr<const Texture> texture;
    draw::Filter filter = draw::Filter::linear;
    draw::Wrap wrap = draw::Wrap::clamp;
    bool has_mipmaps = false;
  };

  const draw::ShaderCode* code = nullptr;
  std::vector<draw::Shader::Uniform> uniforms;
  std::vector<Input> inputs;
  bool fills_buffer = false;  ///< The target holds floats, and takes the result as it is.
};

/// What makes pixels: the CPU, which defines the right answer, or GL, which is held to it. Work takes effect in the
/// order of the calls, though perhaps only when its result is read. It is used by one thread, and is given only
/// textures of its own.
class Device {
 public:
  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  /// Forgets what a failed frame left waiting.
  virtual void begin_frame() = 0;
  /// Does all that waits, and throws what goes wrong.
  virtual void flush() = 0;

  /// The texels start with no value.
  virtual std::shared_ptr<Texture> create(PixelSize size, Format format) = 0;
  virtual std::shared_ptr<const Texture> upload(std::shared_ptr<const image::Bitmap> bitmap) = 0;
  /// For a texture of floats.
  virtual void write(Texture& texture, std::span<const Float4> texels) = 0;
  /// All of it, rounded to bytes if it holds floats.
  virtual void read(const Texture& texture, image::Bitmap& pixels) = 0;
  virtual void read(const Texture& texture, std::vector<Float4>& texels) = 0;
  /// The same, but the texture may lose its texels, which saves the CPU a copy.
  virtual void take(Texture& texture, image::Bitmap& pixels) { read(texture, pixels); }

  /// The coverage lies inside the viewport, and the shade does not read the target.
  virtual void fill(const Surface& target, DrawCommand&& command) = 0;
  /// A Gaussian over the whole viewport. It may give the surface another texture.
  virtual void blur(Surface& surface, Vec2 sigma, image::BlurEdge edge) = 0;
  /// Rounds `source` to a storage's levels. The target has its size, and its format.
  virtual void quantize(const Surface& source, draw::Storage storage, const Surface& target) = 0;

  /// A shader that does not compile is bad input, placed in its file.
  virtual void compile(const draw::ShaderCode& code) = 0;
  /// Replaces the whole viewport. A loop that is cut short, or a missing `return`, is bad input.
  virtual void run_shader(const Surface& target, const ShaderCall& call) = 0;
};

}  // namespace offstage::render
