#include "render/dry_run.hpp"

#include "render/compositor.hpp"

namespace offstage::render {
namespace {

class NoTexels final : public Texture {
 public:
  using Texture::Texture;

 private:
  bool reshape_memory(PixelSize /*size*/) override { return true; }
};

class NullDevice final : public Device {
 public:
  void begin_frame() override {}
  void flush() override {}
  std::shared_ptr<Texture> create(PixelSize size, Format format) override {
    return std::make_shared<NoTexels>(size, format);
  }
  std::shared_ptr<const Texture> upload(std::shared_ptr<const image::Bitmap> bitmap) override {
    return create(bitmap->size(), Format::rgba8);
  }
  void write(Texture& /*texture*/, std::span<const Float4> /*texels*/) override {}
  void read(const Texture& /*texture*/, image::Bitmap& /*pixels*/) override {}
  void read(const Texture& /*texture*/, std::vector<Float4>& /*texels*/) override {}
  void fill(const Surface& /*target*/, DrawCommand&& /*command*/) override {}
  void blur(Surface& /*surface*/, Vec2 /*sigma*/, image::BlurEdge /*edge*/) override {}
  void quantize(const Surface& /*source*/, draw::Storage /*storage*/, const Surface& /*target*/) override {}
  void compile(const draw::ShaderCode& /*code*/) override {}
  void run_shader(const Surface& /*target*/, const ShaderCall& /*call*/) override {}
};

struct DryRun {
  DryRun(const draw::DisplayList& list, draw::PixelFormat format, std::int64_t texture_bytes) {
    tools.begin_frame(working_format(format), Budget(texture_bytes));
    Compositor(tools).flatten(list.items, {}, PixelRect::of(list.size), list.background);
  }

  NullDevice device;
  Counts counts;
  ThreadPool alone;
  Tools tools{device, counts, alone, true};
};

}  // namespace

double dry_run(const draw::DisplayList& list, draw::PixelFormat format, std::int64_t texture_bytes) {
  return DryRun(list, format, texture_bytes).tools.graphics.budget().pixels();
}

std::vector<Pictures::Want> forecast(const draw::DisplayList& list, draw::PixelFormat format) {
  return DryRun(list, format, 0).tools.pictures.take_wants();
}

}  // namespace offstage::render
