#pragma once

#include <string>
#include <vector>

#include "golden/suite.hpp"

namespace offstage::golden {

/// The words of the command that updates the golden of one test, and no other. They end in `--only NAME`, and the rest
/// are mostly the same for all the tests of a run. `result` has the test's name in the run.
std::vector<std::string> command_to_accept(const Test& test, const jobs::Input& input, const TestResult& result,
                                           const TestRequest& request);

}  // namespace offstage::golden
