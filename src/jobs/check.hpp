#pragma once

#include <filesystem>
#include <map>
#include <vector>

#include "jobs/inputs/batch.hpp"
#include "jobs/inputs/loader.hpp"
#include "jobs/run/workers.hpp"
#include "scene/view.hpp"

namespace offstage::jobs {

struct CheckRequest {
  std::vector<std::filesystem::path> inputs;
  VariableSources variables;
  FrameChoice frames = UsualFrame{};
  scene::View view;
  bool is_strict = false;
  SkipList skipped;
};

struct CheckReport {
  std::vector<Error> errors;
  std::vector<Diagnostic> warnings;
  std::vector<std::filesystem::path> passed_over;  ///< For `unused_files`, with the next.
  std::vector<std::filesystem::path> files_read;
  std::map<InputKind, std::size_t> counts;  ///< Of the files that were checked.
};

/// Loads every input with every row and works out its frames, and then reads the pictures, fonts and shaders that
/// none of them uses. It starts GL only to compile shaders.
CheckReport check_files(const CheckRequest& request, Loader& loader, Workers& workers);

}  // namespace offstage::jobs
