#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "image/compare/breakdown.hpp"
#include "image/compare/compare.hpp"

/// What came of a run of golden tests, or of comparing two folders. Every report is made from this alone.
namespace offstage::golden {

/// A test that only one side of --against has is `added` or `removed`, and fails nothing.
enum class Status : std::uint8_t { passed, failed, missing, updated, error, added, removed };

enum class Change : std::uint8_t { changed, added, removed };

struct ChangedNode {
  std::string id;  ///< Its place in the tree, if it has no id.
  Change change = Change::changed;
  std::optional<PixelRect> bounds;         ///< In output pixels: where it is, or was if it is gone.
  std::optional<PixelRect> golden_bounds;  ///< Where the golden shows it.
};

/// A key of a node whose value is not as it was when the golden was made.
struct KeyChange {
  std::string node;  ///< As in ChangedNode. Empty for a key of the scene itself.
  std::string key;
  std::string from;  ///< JSON: `null` if the key was not there, and a string that ends in `...` if it is cut short.
  std::string to;
};

/// Something outside the nodes' own keys that is not as it was when the golden was made.
struct Cause {
  enum class Kind : std::uint8_t { file, atlas_frame, font, driver, scene, program, library, variable };

  Kind kind = Kind::file;
  std::string name;
  std::string detail;  ///< What follows the name in a sentence: `changed`, or `was llvmpipe 15`.
};

/// PNG files, each empty if there is no such picture.
struct Evidence {
  Bytes expected;
  Bytes actual;
  Bytes difference;
};

struct TestResult {
  std::string name;  ///< Unique in the run, with slashes between its parts: `menus/main@30`.
  Status status = Status::passed;
  std::filesystem::path input;   ///< The scene, or the second folder's picture.
  std::filesystem::path golden;  ///< Or the first folder's picture.
  std::optional<image::Comparison> comparison;
  image::Breakdown breakdown;  ///< Of a comparison that failed.
  std::string note;            ///< What the rest does not say: why it is missing, or that the golden has no record.
  std::vector<ChangedNode> nodes;
  std::vector<Cause> causes;
  std::optional<Error> error;       ///< With Status::error.
  std::vector<std::string> accept;  ///< The words of the command that accepts the change, if there is one.
  std::vector<KeyChange> changes;
  std::string renamed_from;  ///< The name that the test had when its golden was made, if that was another.
};

/// Which shard of which run some results are.
struct RunPart {
  std::int64_t index = 0;
  std::int64_t count = 1;
  std::string run;  ///< The same for all the shards of one run. Empty if it has one, or this one did not start.
};

struct Results {
  std::vector<TestResult> tests;
  std::vector<std::filesystem::path> orphans;  ///< Goldens that no test makes. They fail the run unless it prunes them.
  std::vector<std::filesystem::path> strays;   ///< The same, but they may be anyone's. They fail nothing.
  bool orphans_were_pruned = false;
  std::vector<Error> errors;  ///< Those that belong to no one test.
  std::vector<Diagnostic> warnings;
  std::set<std::filesystem::path> files_read;  ///< Besides the tests' own: their assets, and the other shards' files.
  std::vector<std::filesystem::path> passed_over;
  RunPart part{};

  /// `files_read`, and each test's own.
  std::vector<std::filesystem::path> files_used() const {
    std::vector<std::filesystem::path> files(files_read.begin(), files_read.end());
    for (const TestResult& test : tests) files.insert(files.end(), {test.input, test.golden});
    return files;
  }
  bool has_failing_orphans() const { return !orphans.empty() && !orphans_were_pruned; }
};

/// Takes the pictures of each failed or missing test as it ends, on any thread, so that a run need not keep them.
/// Where it is empty, none are made.
using EvidenceSink = std::function<void(const TestResult& test, Evidence evidence)>;

}  // namespace offstage::golden
