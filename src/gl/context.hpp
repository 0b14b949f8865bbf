#pragma once

#include <memory>

#include "gl/choice.hpp"

struct GladGLContext;

namespace offstage::gl {

class NativeContext;

/// A GL 3.3 core context with no window, current on the thread that makes it. Each worker makes its own, and may do so
/// while others do. Draw into framebuffer objects: there is no default framebuffer, and the viewport starts unset.
class Context {
 public:
  /// With no GL of the chosen kind it is the machine's fault, and the error lists each attempt and what to install.
  explicit Context(const Choice& choice);
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context();

  const Driver& driver() const { return driver_; }

  /// Needed only where one thread takes turns with several contexts.
  void make_current() const;

 private:
  friend const GladGLContext& api(const Context& context);

  void adopt(std::unique_ptr<NativeContext> native, const char* backend, Device::Kind kind);

  std::unique_ptr<NativeContext> native_;
  std::unique_ptr<GladGLContext> api_;
  Driver driver_;
};

}  // namespace offstage::gl
