#pragma once

#include <span>

#include "base/digest.hpp"

namespace offstage {

/// Changes when one of the shared libraries is installed, removed or replaced by another build. It reads the start of
/// each from where the loader would look for it, and opens none.
Digest installed_builds(std::span<const char* const> sonames);

}  // namespace offstage
