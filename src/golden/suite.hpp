#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "golden/renames.hpp"
#include "golden/suite_data.hpp"
#include "golden/test_run.hpp"
#include "jobs/inputs/batch.hpp"
#include "jobs/run/workers.hpp"

namespace offstage::golden {

/// The folder of an input's goldens. `goldens` is what --golden names, or empty.
std::filesystem::path golden_folder_of(const jobs::Input& input, const std::filesystem::path& goldens);

/// An input that is named twice, or both alone and through its folder, is there once.
jobs::FoundInputs find_test_inputs(const TestRequest& request, jobs::Loader& loader, jobs::Workers& workers);

/// One picture and its golden.
struct Test {
  std::string name;
  std::int64_t subject = 0;
  std::int64_t frame = 0;
  std::filesystem::path golden;
  std::string key;             ///< Of its row, if that has one.
  std::string variant;         ///< What follows its input's name: `/lamp@30`.
  std::optional<Error> error;  ///< Why it cannot be run.
  Digest source;               ///< Of its scene, with its files and values.
};

/// The tests of a request.
class Suite {
 public:
  /// It takes the inputs that were found, and reads their tables. The request and the loader outlive it.
  Suite(const TestRequest& request, jobs::FoundInputs& found, jobs::Loader& loader);

  /// The warnings about the values that the request gives. One that is for no input is bad input.
  std::vector<Diagnostic> check_names() const;
  /// Loads every subject to learn its tests. One that does not load is one test, with an error.
  void plan(jobs::Workers& workers);

  const jobs::Batch& batch() const { return batch_; }
  const SuiteData& data() const { return data_; }
  /// By subject, and then by rising frame.
  const std::vector<Test>& tests() const { return planned_.tests; }
  /// Settled.
  const std::set<std::filesystem::path>& files_read() const { return planned_.files_read; }
  /// By subject. In a strict run they are the tests' errors instead.
  const std::map<std::int64_t, std::vector<Diagnostic>>& warnings() const { return planned_.warnings; }
  const jobs::Input& input_of(const Test& test) const { return *batch_[test.subject].input; }

  /// All but its driver and source. If it was drawn, `scene` and `pixels` are those of the picture.
  Record record_of(const Test& test, const scene::Scene* scene = nullptr, const image::Bitmap* pixels = nullptr) const;
  /// It points into the suite.
  Unmatched unmatched(const Test& test, std::filesystem::path input) const;

 private:
  class Planner;

  struct Planned {
    std::vector<Test> tests;
    std::set<std::filesystem::path> files_read;
    std::map<std::int64_t, std::vector<Diagnostic>> warnings;
  };

  const TestRequest& request_;
  jobs::Loader& loader_;
  SuiteData data_;
  jobs::Batch batch_;
  Planned planned_;
};

}  // namespace offstage::golden
