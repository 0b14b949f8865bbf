#pragma once

#include "golden/record/record.hpp"
#include "golden/results.hpp"

namespace offstage::golden {

/// Gives a test the nodes and causes in which `now` is not as `before`.
void explain(const Record& before, const Record& now, TestResult& test);

}  // namespace offstage::golden
