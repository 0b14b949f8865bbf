#pragma once

#include <string>
#include <vector>

#include "golden/test_run.hpp"

namespace offstage::golden {

/// The words of the command that updates the goldens of one input of a request, and as few others as it can.
std::vector<std::string> command_to_accept(const jobs::Input& input, const TestRequest& request, jobs::Loader& loader);

}  // namespace offstage::golden
