#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "golden/test_run.hpp"
#include "jobs/inputs/batch.hpp"

namespace offstage::golden {

/// What is known of one scene's values, from its `test` key and the run's flags.
struct SceneData {
  data::Sources own;              ///< What its `test` names, until the run's are joined to it.
  std::vector<std::string> keys;  ///< The columns that name its rows.
  std::optional<Error> error;
  std::vector<Diagnostic> warnings;
  bool has_variables = false;
  bool has_own_tables = false;
  bool leaves_out_own_table = false;  ///< One of the run's stands in its place.
};

/// Gives each scene of a run its own tables and values, and those of the run's that it uses.
class SuiteData {
 public:
  /// Reads what the scenes name, and takes those files out of what was found in folders. The request and the loader
  /// outlive it.
  SuiteData(const TestRequest& request, jobs::FoundInputs& found, jobs::Loader& loader);

  /// As jobs::Batch::ChooseSources.
  std::shared_ptr<const data::Sources> choose(const jobs::Input& input, const data::Sources& given);
  /// Once all are chosen: the warnings about flags that no scene takes. Such a --key is bad input.
  std::vector<Diagnostic> check_flags() const;

  const SceneData& of(const jobs::Input& input) const { return scenes_.at(input.path); }
  /// Settled.
  const std::set<std::filesystem::path>& files() const { return files_; }

 private:
  void read_own(const std::filesystem::path& scene, SceneData& data);
  void choose_keys(const jobs::Input& input, const data::Sources& sources, SceneData& data);

  const TestRequest& request_;
  jobs::Loader& loader_;
  std::map<std::filesystem::path, SceneData> scenes_;
  std::set<std::filesystem::path> files_;
  /// For the scenes that have none of their own, by which of the run's tables they use.
  std::map<std::vector<std::size_t>, std::shared_ptr<const data::Sources>> shared_;
  std::set<std::size_t> tables_used_;
  std::set<std::string> keys_used_;
};

/// The cells of a combination of rows under `keys`, joined by hyphens. A table with several rows and no such column
/// gives its row's number. A cell that is empty, a list or an object is bad input.
std::string key_of_row(const data::Sources& sources, std::size_t combination, const std::vector<std::string>& keys);

}  // namespace offstage::golden
