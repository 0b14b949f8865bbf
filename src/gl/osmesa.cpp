#include <array>
#include <mutex>

#include "base/error.hpp"
#include "base/system/shared_library.hpp"
#include "gl/native_context.hpp"
#include "gl/osmesa_api.hpp"

namespace offstage::gl {
namespace {

struct OsMesa {
  SharedLibrary library{"libOSMesa.so.8", "libosmesa6"};
  OFFSTAGE_IMPORT(OSMesaCreateContextAttribs);
  OFFSTAGE_IMPORT(OSMesaDestroyContext);
  OFFSTAGE_IMPORT(OSMesaGetCurrentContext);
  OFFSTAGE_IMPORT(OSMesaGetProcAddress);
  OFFSTAGE_IMPORT(OSMesaMakeCurrent);
  /// OSMesa keeps every context's buffer in one list, with no lock of its own.
  mutable std::mutex turn;
};

const OsMesa& osmesa() {
  static const OsMesa functions;
  return functions;
}

class OsMesaContext final : public NativeContext {
 public:
  OsMesaContext() {
    // clang-format off
    constexpr std::array wanted{osmesa_format, osmesa_rgba,
                                osmesa_depth_bits, 0,
                                osmesa_profile, osmesa_core_profile,
                                osmesa_context_major_version, 3,
                                osmesa_context_minor_version, 3,
                                0};
    // clang-format on
    const std::scoped_lock lock(osmesa().turn);
    context_ = osmesa().OSMesaCreateContextAttribs(wanted.data(), nullptr);
    if (context_ == nullptr) throw machine_fault("it cannot make a core context of version 3.3");
  }

  ~OsMesaContext() override {
    const std::scoped_lock lock(osmesa().turn);
    if (osmesa().OSMesaGetCurrentContext() == context_) osmesa().OSMesaMakeCurrent(nullptr, nullptr, 0, 0, 0);
    osmesa().OSMesaDestroyContext(context_);
  }

  void make_current() override {
    const std::scoped_lock lock(osmesa().turn);
    if (osmesa().OSMesaMakeCurrent(context_, unused_pixel_.data(), GL_UNSIGNED_BYTE, 1, 1) == GL_FALSE) {
      throw machine_fault("OSMesaMakeCurrent failed");
    }
  }

  Function find(const char* name) const override { return osmesa().OSMesaGetProcAddress(name); }

 private:
  OSMesaContext context_ = nullptr;
  std::array<GLubyte, 4> unused_pixel_{};  ///< OSMesa insists on a window of some size.
};

}  // namespace

std::vector<Route> osmesa_routes(const Device& device) {
  if (device.kind == Device::Kind::gpu) throw machine_fault("it draws in software, never on a GPU");
  if (device.kind == Device::Kind::numbered) throw machine_fault("it has no numbered devices");
  return {{"OSMesa", [] { return std::make_unique<OsMesaContext>(); }}};
}

}  // namespace offstage::gl
