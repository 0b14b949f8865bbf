#pragma once

#include <sys/stat.h>

#include "base/digest.hpp"

namespace offstage {

/// Tells a file from what it was before it changed, without reading it.
Digest version_of(const struct stat& status);

/// Whether the file changed so lately that it could change again within one tick of its file system's clock, and keep
/// its version.
bool may_change_unseen(const struct stat& status);

}  // namespace offstage
