#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <vector>

#include "golden/against/revision.hpp"
#include "golden/suite.hpp"

namespace offstage::golden {

/// The tests that a request's inputs had in the revision that --against names, paired with those that they have now.
class Baseline {
 public:
  /// The present suite outlives it.
  Baseline(const TestRequest& request, const Suite& present, jobs::Loader& loader, jobs::Workers& workers);

  const std::string& commit() const { return revision_.commit(); }
  const Suite& suite() const { return *suite_; }
  /// The revision's test of the same name, or null.
  const Test* counterpart_of(const Test& test) const;
  /// For a test that has no counterpart: the removed one that it seems to be, or null.
  const Test* former_of(const Test& test) const;
  const std::vector<const Test*>& removed() const { return removed_; }
  /// Whether one of them was of that present path, or lay below it.
  bool has_removed_within(const std::filesystem::path& path) const;

  /// `main:ui/menu.json`
  std::string label_of(const Test& test) const { return revision_.labelled(suite_->input_of(test).path); }
  /// Says that what failed in the revision leaves a test with nothing to be compared with.
  Diagnostic warning_of(const Error& error) const;
  const std::vector<Diagnostic>& warnings() const { return warnings_; }
  /// Once all is drawn: an error for each file that was not read as the revision had it.
  std::vector<Error> flaws() const;

 private:
  void plan(const TestRequest& present, jobs::Workers& workers);
  void pair_with(const Suite& present);
  /// Whether a path of the revision is among the present inputs, and not only searched for a former name.
  bool is_named(const std::filesystem::path& path) const;
  Error labelled(const Error& error) const;

  Revision revision_;
  jobs::Loader loader_;
  TestRequest request_;
  std::set<std::filesystem::path> named_;
  std::optional<Suite> suite_;
  std::map<const Test*, const Test*> counterparts_;
  std::map<const Test*, const Test*> formers_;
  std::vector<const Test*> removed_;
  std::vector<Diagnostic> warnings_;

  std::mutex mutex_;  ///< Guards what follows.
  std::set<std::filesystem::path> paths_read_;
};

}  // namespace offstage::golden
