#pragma once

#include "text/font/subset.hpp"

namespace offstage::text {

using Subsets = std::vector<std::shared_ptr<const Subset>>;

/// One font of several subsets with the same traits. It decodes the smallest, for the height of its lines, and those
/// that it is asked to draw from.
std::shared_ptr<const Font> join_subsets(Subsets subsets);

}  // namespace offstage::text
