#include "render/cpu/cpu_device.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include "image/quantize.hpp"
#include "render/cpu/command_queue.hpp"
#include "render/cpu/texture.hpp"

namespace offstage::render::cpu {
namespace {

float nearest_half(float number) {
  constexpr std::uint32_t exponent_bits = 0x7F80'0000;
  constexpr float min_normal = 0x1p-14F;
  constexpr float overflow = 65'520;
  const float size = std::abs(number);
  if (size >= overflow) return std::copysign(std::numeric_limits<float>::infinity(), number);
  // A float has 13 more bits than a half, which adding this pushes out.
  const float shifter =
      std::bit_cast<float>(std::bit_cast<std::uint32_t>(std::max(size, min_normal)) & exponent_bits) * 0x1p13F;
  return std::copysign((size + shifter) - shifter, number);
}

/// NaN becomes 0.
float within_unit(float number) { return number > 0 ? std::min(number, 1.0F) : 0; }

class CpuDevice final : public Device {
 public:
  CpuDevice(ThreadPool& threads, Simd simd, ShaderDevice shaders, Counts& counts)
      : threads_(threads), shaders_(std::move(shaders)), counts_(counts), queue_(threads, simd), blurrer_(simd) {}

  void begin_frame() override {
    queue_.discard();
    has_island_ = false;
  }

  void flush() override { queue_.flush(); }

  std::shared_ptr<Texture> create(PixelSize size, Format format) override {
    return std::make_shared<MemoryTexture>(size, format);
  }

  std::shared_ptr<const Texture> upload(std::shared_ptr<const image::Bitmap> bitmap) override {
    return std::make_shared<MemoryTexture>(std::move(bitmap));
  }

  void write(Texture& texture, std::span<const Float4> texels) override {
    flush();
    MemoryTexture::of(texture).floats().assign(texels.begin(), texels.end());
  }

  void read(const Texture& texture, image::Bitmap& pixels) override {
    flush();
    const MemoryTexture& source = MemoryTexture::of(texture);
    pixels.reshape(source.size());
    if (source.format() == Format::rgba8) {
      std::ranges::copy(source.bytes().pixels(), pixels.pixels().begin());
      return;
    }
    std::ranges::transform(source.floats(), pixels.pixels().begin(), [](const Float4& color) {
      const auto level = [&](std::size_t i) {
        return static_cast<std::uint8_t>(std::lrint(within_unit(color[i]) * 255));
      };
      return image::Rgba8{level(0), level(1), level(2), level(3)};
    });
  }

  void read(const Texture& texture, std::vector<Float4>& texels) override {
    flush();
    texels = MemoryTexture::of(texture).floats();
  }

  void take(Texture& texture, image::Bitmap& pixels) override {
    flush();
    pixels.reshape(texture.size());
    std::swap(MemoryTexture::of(texture).bytes(), pixels);
  }

  void fill(const Surface& target, DrawCommand&& command) override {
    ++counts_.draw_calls;
    if (counts_.meter != nullptr) counts_.meter->add_pixels(static_cast<double>(command.coverage.area.size().area()));
    queue_.add(target, std::move(command));
    if (counts_.meter != nullptr) flush();  // So that its time is its own node's.
  }

  void blur(Surface& surface, Vec2 sigma, image::BlurEdge edge) override {
    flush();
    MemoryTexture& texture = MemoryTexture::of(*surface.texture);
    if (texture.format() == Format::rgba8) return blurrer_.blur(texture.bytes(), sigma, edge, &threads_);
    blurrer_.blur(texture.floats(), texture.size(), sigma, edge, &threads_);
  }

  void quantize(const Surface& source, draw::Storage storage, const Surface& target) override {
    flush();
    const MemoryTexture& from = MemoryTexture::of(std::as_const(*source.texture));
    MemoryTexture& to = MemoryTexture::of(*target.texture);
    if (from.format() == Format::rgba8) {
      to.bytes() = image::quantize(from.bytes(), draw::bits_of(storage.format), storage.dither);
    } else {
      std::ranges::transform(from.floats(), to.floats().begin(), [storage](Float4 color) {
        for (float& channel : color) {
          if (!storage.is_buffer) channel = within_unit(channel);
          if (storage.format == draw::PixelFormat::rgba16f) channel = nearest_half(channel);
        }
        return color;
      });
    }
  }

  void compile(const draw::ShaderCode& code) override { shaders_().compile(code); }

  /// An island: its inputs go to GL, and only its own pixels come back.
  void run_shader(const Surface& target, const ShaderCall& call) override {
    flush();
    Device& island = shaders_();
    if (!std::exchange(has_island_, true)) island.begin_frame();
    ShaderCall sent = call;
    for (ShaderCall::Input& input : sent.inputs) input.texture = send(input.texture, island);
    MemoryTexture& own = MemoryTexture::of(*target.texture);
    if (!island_target_ || island_target_->format() != own.format() || !island_target_->try_reshape(own.size())) {
      island_target_ = island.create(own.size(), own.format());
    }
    island.run_shader({island_target_, target.viewport, target.area}, sent);
    own.format() == Format::rgba8 ? island.read(*island_target_, own.bytes())
                                  : island.read(*island_target_, own.floats());
  }

 private:
  static std::shared_ptr<const Texture> send(const std::shared_ptr<const Texture>& texture, Device& island) {
    const MemoryTexture& own = MemoryTexture::of(*texture);
    if (own.format() == Format::rgba8) return island.upload({texture, &own.bytes()});
    const std::shared_ptr<Texture> sent = island.create(own.size(), own.format());
    island.write(*sent, own.floats());
    return sent;
  }

  ThreadPool& threads_;
  ShaderDevice shaders_;
  Counts& counts_;
  CommandQueue queue_;
  image::Blurrer blurrer_;
  std::shared_ptr<Texture> island_target_;
  bool has_island_ = false;  ///< In this frame.
};

}  // namespace

std::unique_ptr<Device> make_device(ThreadPool& threads, Simd simd, ShaderDevice shaders, Counts& counts) {
  return std::make_unique<CpuDevice>(threads, simd, std::move(shaders), counts);
}

}  // namespace offstage::render::cpu
