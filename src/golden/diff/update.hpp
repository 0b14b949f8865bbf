#pragma once

#include <filesystem>

#include "golden/diff/picture_pair.hpp"
#include "golden/results.hpp"

namespace offstage::golden {

/// Copies the actual file over the expected one for each pair that failed, is new, or has a damaged expected picture.
/// It deletes nothing. `expected` and `actual` are what was compared: two folders, or two files.
void update_expected(Results& results, const std::filesystem::path& expected, const std::filesystem::path& actual,
                     const assets::Options& reading);

}  // namespace offstage::golden
