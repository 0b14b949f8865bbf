#pragma once

#include <cstdint>

#include "golden/results.hpp"
#include "spec/value.hpp"

namespace offstage::golden {

/// A pair of `diff` has no command of its own that accepts it, so the page gives it one.
enum class Tested : std::uint8_t { scenes, pairs };

/// An `Entry` of page/entries.js, less its pictures.
spec::Value page_entry(const TestResult& test, Tested tested);

/// Adds those that are no test's: the run's errors, orphans and warnings.
void add_run_entries(spec::Value& entries, const Results& results);

}  // namespace offstage::golden
