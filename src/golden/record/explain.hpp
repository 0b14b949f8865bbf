#pragma once

#include "golden/record/changed_pixels.hpp"
#include "golden/record/record.hpp"
#include "golden/results.hpp"

namespace offstage::golden {

/// Gives a test the nodes, keys and causes in which `now` is not as `before`. Each list starts with what explains most
/// of the pixels.
void explain(const Record& before, const Record& now, TestResult& test, ChangedPixels pixels = {});

}  // namespace offstage::golden
