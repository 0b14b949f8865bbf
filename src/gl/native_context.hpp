#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "gl/choice.hpp"

namespace offstage::gl {

/// All that a back end does: it owns a context and finds its functions.
class NativeContext {
 public:
  using Function = void (*)();

  NativeContext() = default;
  NativeContext(const NativeContext&) = delete;
  NativeContext& operator=(const NativeContext&) = delete;
  virtual ~NativeContext() = default;

  virtual void make_current() = 0;
  virtual Function find(const char* name) const = 0;
};

/// One way to get a context. `open` throws Error if it does not work.
struct Route {
  std::string name;
  std::function<std::unique_ptr<NativeContext>()> open;
};

/// The ways in which EGL may reach `device`, the likeliest first. Throws Error if there is none.
std::vector<Route> egl_routes(const Device& device);

/// OSMesa's one way. Throws Error if it cannot give `device`.
std::vector<Route> osmesa_routes(const Device& device);

}  // namespace offstage::gl
