#pragma once

#include <string>
#include <vector>

namespace offstage::image {

/// What is wrong with a file whose pixels are all there. The caller adds the file's name.
using Warnings = std::vector<std::string>;

}  // namespace offstage::image
