#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "base/io/read_root.hpp"
#include "golden/results.hpp"
#include "golden/suite.hpp"

namespace offstage::golden {

struct TestRequest;

/// For `RunPart::run`, from the tests of every shard. `commit` is that of --against, or empty.
std::string identity_of_run(std::span<const TestResult> all, std::span<const Test> planned, const TestRequest& request,
                            const std::string& commit);

/// What one run would have given, from the `--failures` folders of all its shards. Any other set of folders is bad
/// input. The sink, if there is one, gets the pictures that they hold.
Results join_shards(std::span<const std::filesystem::path> folders, const ReadRoot& root, const EvidenceSink& sink);

}  // namespace offstage::golden
