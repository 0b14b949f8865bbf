#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <array>
#include <string_view>

#include "base/error.hpp"
#include "base/system/shared_library.hpp"
#include "gl/devices.hpp"
#include "gl/native_context.hpp"

namespace offstage::gl {
namespace {

struct Egl {
  SharedLibrary library{"libEGL.so.1", "libegl1"};
  OFFSTAGE_IMPORT(eglBindAPI);
  OFFSTAGE_IMPORT(eglChooseConfig);
  OFFSTAGE_IMPORT(eglCreateContext);
  OFFSTAGE_IMPORT(eglDestroyContext);
  OFFSTAGE_IMPORT(eglGetCurrentContext);
  OFFSTAGE_IMPORT(eglGetError);
  OFFSTAGE_IMPORT(eglGetProcAddress);
  OFFSTAGE_IMPORT(eglInitialize);
  OFFSTAGE_IMPORT(eglMakeCurrent);
  OFFSTAGE_IMPORT(eglQueryString);
};

const Egl& egl() {
  static const Egl functions;
  return functions;
}

Error egl_failure(std::string_view call) { return machine_fault("{} failed with {:#06x}", call, egl().eglGetError()); }

template <class Pointer>
Pointer egl_extension(const char* name) {
  const auto address = egl().eglGetProcAddress(name);
  if (address == nullptr) throw machine_fault("the driver has no {}", name);
  return reinterpret_cast<Pointer>(address);
}

bool lists(const char* extensions, std::string_view name) {
  return extensions != nullptr && fmt::format(" {} ", extensions).find(fmt::format(" {} ", name)) != std::string::npos;
}

/// Its display is never terminated: EGL gives every thread the same one, and counts no users.
class EglContext final : public NativeContext {
 public:
  EglContext(EGLenum platform, void* device)
      : display_(
            egl_extension<PFNEGLGETPLATFORMDISPLAYEXTPROC>("eglGetPlatformDisplayEXT")(platform, device, nullptr)) {
    if (display_ == EGL_NO_DISPLAY) throw egl_failure("eglGetPlatformDisplay");
    if (egl().eglInitialize(display_, nullptr, nullptr) == EGL_FALSE) throw egl_failure("eglInitialize");
    if (egl().eglBindAPI(EGL_OPENGL_API) == EGL_FALSE) throw egl_failure("eglBindAPI");
    // clang-format off
    constexpr std::array wanted{EGL_CONTEXT_MAJOR_VERSION, 3,
                                EGL_CONTEXT_MINOR_VERSION, 3,
                                EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                EGL_NONE};
    // clang-format on
    context_ = egl().eglCreateContext(display_, any_config(), EGL_NO_CONTEXT, wanted.data());
    if (context_ == EGL_NO_CONTEXT) throw egl_failure("eglCreateContext");
  }

  ~EglContext() override {
    if (egl().eglGetCurrentContext() == context_) {
      egl().eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    }
    egl().eglDestroyContext(display_, context_);
  }

  void make_current() override {
    if (egl().eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_FALSE) {
      throw egl_failure("eglMakeCurrent");
    }
  }

  Function find(const char* name) const override { return egl().eglGetProcAddress(name); }

 private:
  EGLConfig any_config() const {
    // The default surface type is a window, and there are none.
    constexpr std::array wanted{EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_NONE};
    EGLConfig config = nullptr;
    EGLint count = 0;
    if (egl().eglChooseConfig(display_, wanted.data(), &config, 1, &count) == EGL_FALSE || count == 0) {
      throw machine_fault("it has no configuration for desktop OpenGL");
    }
    return config;
  }

  EGLDisplay display_;
  EGLContext context_ = EGL_NO_CONTEXT;
};

std::vector<EGLDeviceEXT> egl_devices() {
  if (!lists(egl().eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS), "EGL_EXT_platform_device")) return {};
  constexpr EGLint max = 64;
  std::vector<EGLDeviceEXT> devices(max);
  EGLint count = 0;
  const auto query = egl_extension<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT");
  if (query(max, devices.data(), &count) == EGL_FALSE) count = 0;
  devices.resize(static_cast<std::size_t>(count));
  return devices;
}

const char* device_string(EGLDeviceEXT device, EGLint name) {
  return egl_extension<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT")(device, name);
}

bool is_software(EGLDeviceEXT device) {
  return lists(device_string(device, EGL_EXTENSIONS), "EGL_MESA_device_software");
}

std::string name_of(EGLDeviceEXT device) {
  if (is_software(device)) return "software";
  // A device gives null for a name that it does not have.
  for (const EGLint kind : {EGL_RENDERER_EXT, EGL_DRM_DEVICE_FILE_EXT}) {
    if (const char* const name = device_string(device, kind)) return name;
  }
  return "a GPU with no name";
}

bool is_wanted(EGLDeviceEXT candidate, int number, const Device& wanted) {
  if (wanted.kind == Device::Kind::numbered) return number == wanted.number;
  return is_software(candidate) == (wanted.kind == Device::Kind::software);
}

Route egl_route(std::string name, EGLenum platform, void* device) {
  return {std::move(name), [=] { return std::make_unique<EglContext>(platform, device); }};
}

}  // namespace

std::vector<std::string> device_names() {
  std::vector<std::string> names;
  try {
    for (EGLDeviceEXT device : egl_devices()) names.push_back(name_of(device));
  } catch (const Error&) {
    return {};
  }
  return names;
}

std::vector<Route> egl_routes(const Device& device) {
  const char* const extensions = egl().eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS);
  const bool surfaceless = lists(extensions, "EGL_MESA_platform_surfaceless");
  const std::vector<EGLDeviceEXT> devices = egl_devices();
  if (devices.empty() && !surfaceless) throw machine_fault("no driver that works without a display is installed");

  std::vector<Route> routes;
  for (int number = 0; EGLDeviceEXT candidate : devices) {
    if (is_wanted(candidate, number, device)) {
      routes.push_back(egl_route(fmt::format("EGL device {}", number), EGL_PLATFORM_DEVICE_EXT, candidate));
    }
    ++number;
  }
  if (device.kind == Device::Kind::numbered) {
    if (!routes.empty()) return routes;
    throw machine_fault("there is no device {}: it lists {}, numbered from 0", device.number, devices.size());
  }
  if (surfaceless) routes.push_back(egl_route("EGL surfaceless", EGL_PLATFORM_SURFACELESS_MESA, nullptr));
  if (routes.empty()) throw machine_fault("it has no {}", device.kind == Device::Kind::gpu ? "GPU" : "software device");
  return routes;
}

}  // namespace offstage::gl
