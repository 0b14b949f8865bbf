#pragma once

#include <string>
#include <vector>

namespace offstage::gl {

/// The names of EGL's devices, in the order that numbers them. Without EGL there are none.
std::vector<std::string> device_names();

}  // namespace offstage::gl
