#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

namespace offstage::image {

/// What is wrong with a file whose pixels are all there. The caller adds the file's name.
using Warnings = std::vector<std::string>;

inline void warn_once(Warnings& warnings, std::string warning) {
  if (std::ranges::count(warnings, warning) == 0) warnings.push_back(std::move(warning));
}

}  // namespace offstage::image
