#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "golden/results.hpp"
#include "jobs/render.hpp"

namespace offstage::golden {

/// Which goldens a run writes.
struct Update {
  bool changed = false;
  bool missing = false;
  bool passing = false;
};

struct TestRequest {
  std::vector<std::filesystem::path> inputs;
  jobs::VariableSources variables;
  std::vector<std::string> keys;            ///< The columns that name rows, in place of each scene's own.
  std::vector<std::string> only;            ///< Patterns for the names of the tests to run. With none, all are.
  std::optional<std::string> against;       ///< A git revision, whose pictures stand in for goldens.
  std::filesystem::path goldens;            ///< Empty if they lie beside their inputs.
  image::Tolerance tolerance;               ///< What is set beats a scene's own, but ignored rectangles add up.
  std::optional<jobs::FrameChoice> frames;  ///< In place of each scene's own.
  scene::View view;
  Update update;
  image::Compression compression = image::Compression::fast;
  bool prunes = false;
  jobs::Shard shard;
  bool is_strict = false;
  jobs::SkipList skipped;
  /// The other flags that decide what is drawn or forgiven, for the commands that accept changes.
  std::vector<std::string> flags;
  EvidenceSink evidence_sink;
};

/// Draws every test of the request's shard, and compares it with its golden. A bad input fails only its own tests.
Results run_tests(const TestRequest& request, jobs::Loader& loader, jobs::Workers& workers,
                  const jobs::Progress& progress = {});

}  // namespace offstage::golden
