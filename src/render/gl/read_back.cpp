#include "render/gl/read_back.hpp"

#include <algorithm>
#include <cstring>

namespace offstage::render::opengl {

void ReadBack::read(const GlTexture& texture, Format format, std::span<std::byte> texels) {
  const PixelRect all = PixelRect::of(texture.size());
  // In software, the buffer would only be one more copy.
  if (context_.driver().software) return texture.read(all, format, texels.data());

  const GladGLContext& gl = gl::api(context_);
  const auto bytes = static_cast<GLsizeiptr>(texels.size());
  texture.id();  // Its first use uploads it, which may throw.
  if (buffer_.id() == 0) buffer_ = gl::Buffer(context_);
  gl.BindBuffer(GL_PIXEL_PACK_BUFFER, buffer_.id());
  if (capacity_ < texels.size()) gl.BufferData(GL_PIXEL_PACK_BUFFER, bytes, nullptr, GL_STREAM_READ);
  texture.read(all, format, nullptr);
  wait_for_copy();
  const void* const copied = gl.MapBufferRange(GL_PIXEL_PACK_BUFFER, 0, bytes, GL_MAP_READ_BIT);
  if (copied != nullptr) std::memcpy(texels.data(), copied, texels.size());
  const bool is_sound = copied != nullptr && gl.UnmapBuffer(GL_PIXEL_PACK_BUFFER) == GL_TRUE;
  gl.BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
  capacity_ = is_sound ? std::max(capacity_, texels.size()) : 0;
  gl::check_errors(context_, "while reading a picture back");
  if (!is_sound) throw machine_fault("OpenGL lost a picture while it was read back");
}

void ReadBack::wait_for_copy() const {
  const GladGLContext& gl = gl::api(context_);
  GLsync fence = gl.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
  constexpr GLuint64 second = 1'000'000'000;
  while (gl.ClientWaitSync(fence, GL_SYNC_FLUSH_COMMANDS_BIT, second) == GL_TIMEOUT_EXPIRED) continue;
  gl.DeleteSync(fence);
}

}  // namespace offstage::render::opengl
