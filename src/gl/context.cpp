#include "gl/context.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/error.hpp"
#include "base/strings/spelling.hpp"
#include "base/system/memory.hpp"
#include "gl/api.hpp"
#include "gl/native_context.hpp"

namespace offstage::gl {
namespace {

/// A back end, and what is asked of it.
struct Attempt {
  const char* backend;
  const char* title;
  std::vector<Route> (*routes)(const Device&);
  Device device;
};

std::vector<Attempt> attempts_for(const Choice& choice) {
  const bool preferred = choice.device.kind == Device::Kind::preferred;
  const Device first = preferred ? Device{.kind = Device::Kind::software} : choice.device;
  std::vector<Attempt> attempts;
  if (choice.backend != Backend::osmesa) attempts.push_back({"egl", "EGL", egl_routes, first});
  if (choice.backend != Backend::egl) attempts.push_back({"osmesa", "OSMesa", osmesa_routes, first});
  if (preferred && choice.backend != Backend::osmesa) {
    attempts.push_back({"egl", "EGL", egl_routes, {.kind = Device::Kind::gpu}});
  }
  return attempts;
}

std::string_view remedy_for(const Choice& choice) {
  if (choice.device.kind == Device::Kind::gpu) {
    return "install libegl1 and the GPU's EGL driver (libegl-mesa0 for most), or choose the device \"software\"";
  }
  if (choice.device.kind == Device::Kind::numbered) {
    return "choose another device or back end; EGL needs the packages libegl1, libegl-mesa0 and libgl1-mesa-dri";
  }
  switch (choice.backend) {
    case Backend::egl: return "install the packages libegl1, libegl-mesa0 and libgl1-mesa-dri";
    case Backend::osmesa: return "install the package libosmesa6";
    default: return "install the packages libegl1, libegl-mesa0 and libgl1-mesa-dri, or libosmesa6";
  }
}

/// Mesa and LLVM crash when they get no memory, or say that no driver is installed.
void require_room_for_driver() {
  constexpr std::size_t min_mebibytes = 512;
  if (const auto limit = memory_limit(); limit && *limit < min_mebibytes << 20U) {
    throw machine_fault("cannot start OpenGL, which needs {} MiB of memory{}", min_mebibytes, memory_limit_hint());
  }
}

bool names_software(std::string_view renderer) {
  constexpr std::array names{"llvmpipe", "softpipe", "swrast", "swiftshader", "software"};
  const std::string lowered = lower_case(renderer);
  return std::ranges::any_of(names, [&](const char* name) { return lowered.find(name) != std::string::npos; });
}

Driver describe(const GladGLContext& gl, const char* backend) {
  const auto text = [&](GLenum name) {
    const GLubyte* value = gl.GetString(name);
    return std::string(value != nullptr ? reinterpret_cast<const char*>(value) : "unknown");
  };
  GLint texture_side = 0;
  std::array<GLint, 2> viewport{};
  gl.GetIntegerv(GL_MAX_TEXTURE_SIZE, &texture_side);
  gl.GetIntegerv(GL_MAX_VIEWPORT_DIMS, viewport.data());
  return {.backend = backend,
          .renderer = text(GL_RENDERER),
          .version = text(GL_VERSION),
          .software = names_software(text(GL_RENDERER)),
          .largest_side = std::min({texture_side, viewport[0], viewport[1]})};
}

}  // namespace

Context::Context(const Choice& choice) : api_(std::make_unique<GladGLContext>()) {
  require_room_for_driver();
  std::string failures;
  const auto note = [&](std::string_view what, const Error& error) {
    const std::string line = fmt::format("  {}: {}\n", what, error.what());
    if (failures.find(line) == std::string::npos) failures += line;
  };
  for (const Attempt& attempt : attempts_for(choice)) {
    std::vector<Route> routes;
    try {
      routes = attempt.routes(attempt.device);
    } catch (const Error& error) {
      note(attempt.title, error);
    }
    for (const Route& route : routes) {
      try {
        require_spare_memory();
        adopt(route.open(), attempt.backend, attempt.device.kind);
        require_spare_memory();
        return;
      } catch (const Error& error) {
        note(route.name, error);
      }
    }
  }
  throw machine_fault("cannot start OpenGL 3.3. Tried:\n{}To mend this, {}", failures, remedy_for(choice));
}

Context::~Context() = default;

void Context::adopt(std::unique_ptr<NativeContext> native, const char* backend, Device::Kind kind) {
  native->make_current();
  const auto find = [](void* owner, const char* name) { return static_cast<NativeContext*>(owner)->find(name); };
  *api_ = {};
  if (gladLoadGLContextUserPtr(api_.get(), find, native.get()) == 0 || api_->VERSION_3_3 == 0) {
    throw machine_fault("the driver's OpenGL is older than 3.3");
  }
  driver_ = describe(*api_, backend);
  if (kind == Device::Kind::gpu && driver_.software) throw machine_fault("{} is not a GPU", driver_.renderer);
  if (kind == Device::Kind::software && !driver_.software) throw machine_fault("{} is not software", driver_.renderer);
  native_ = std::move(native);
}

void Context::make_current() const { native_->make_current(); }

const GladGLContext& api(const Context& context) { return *context.api_; }

void check_errors(const Context& context, std::string_view doing) {
  // A driver may hold a flag for each kind of error, and one that is left would fail the next frame.
  constexpr int max_flags = 8;
  GLenum code = api(context).GetError();
  for (int flag = 1; code != GL_NO_ERROR && flag < max_flags; ++flag) {
    if (api(context).GetError() == GL_OUT_OF_MEMORY) code = GL_OUT_OF_MEMORY;
  }
  if (code == GL_OUT_OF_MEMORY) throw machine_fault("OpenGL ran out of memory {}{}", doing, memory_limit_hint());
  if (code != GL_NO_ERROR) throw machine_fault("OpenGL gave the error {:#06x} {}", code, doing);
  require_spare_memory();
}

}  // namespace offstage::gl
