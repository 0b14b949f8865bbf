#pragma once

#include "base/digest.hpp"
#include "gl/choice.hpp"

namespace offstage::gl {

/// Changes when the driver that `backend` would use is replaced by another build. It reads the start of a library
/// from where the loader would look for it, and starts no GL.
Digest installed_driver(Backend backend);

}  // namespace offstage::gl
