#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "golden/results.hpp"

namespace offstage::golden {

/// One page that holds its pictures, styles and script.
class HtmlReport {
 public:
  /// Past this many bytes of PNG files, the tests with the largest are shown without pictures.
  static constexpr std::size_t usual_budget = std::size_t{96} << 20U;

  explicit HtmlReport(std::size_t budget = usual_budget) : budget_(budget) {}

  /// On any thread. Which tests keep their pictures does not depend on the order in which they come.
  void add(const std::string& test_name, Evidence evidence);

  std::size_t tests_left_out() const { return left_out_.size(); }

  void write(const std::filesystem::path& path, const Results& results) const;

 private:
  using Rank = std::pair<std::size_t, std::string>;  ///< Bytes, and the test's name.

  std::size_t budget_;
  std::mutex mutex_;
  std::size_t bytes_ = 0;
  std::map<Rank, Evidence> kept_;
  std::optional<Rank> first_left_out_;
  std::set<std::string> left_out_;
};

}  // namespace offstage::golden
