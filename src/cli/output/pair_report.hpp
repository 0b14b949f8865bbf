#pragma once

#include "golden/results.hpp"
#include "spec/value.hpp"

namespace offstage::cli {

/// What `diff --json` and `serve` say of two pictures.
spec::Value pair_report(const golden::TestResult& test);

}  // namespace offstage::cli
