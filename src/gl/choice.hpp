#pragma once

#include <cstdint>
#include <string>

namespace offstage::gl {

enum class Backend : std::uint8_t { automatic, egl, osmesa };

struct Device {
  /// `preferred` is software where there is one, so that laptops and CI agree. The others never fall back.
  enum class Kind : std::uint8_t { preferred, software, gpu, numbered };

  Kind kind = Kind::preferred;
  int number = 0;  ///< A place in EGL's list of devices, from 0.
};

/// Which GL to use.
struct Choice {
  Backend backend = Backend::automatic;
  Device device;

  bool is_named() const { return backend != Backend::automatic || device.kind != Device::Kind::preferred; }
};

/// Which GL is in use.
struct Driver {
  std::string backend;  ///< "egl" or "osmesa".
  std::string renderer;
  std::string version;
  bool software = false;
  int largest_side = 0;
};

}  // namespace offstage::gl
