#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <mutex>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/io/files.hpp"
#include "golden/reports/page_entries.hpp"
#include "golden/reports/page_pictures.hpp"
#include "golden/reports/picture_store.hpp"
#include "golden/results.hpp"

namespace offstage::golden {

/// In bytes of PNG files.
struct PageBudget {
  std::size_t as_png = std::size_t{16} << 20U;   ///< Past this, a smaller page is worth the time that WebP takes.
  std::size_t in_all = std::size_t{256} << 20U;  ///< Past this, the tests with the largest are shown without pictures.
};

/// The page that shows a run's pictures. It holds its styles and scripts.
class HtmlReport {
 public:
  static constexpr std::string_view index_name = "index.html";

  explicit HtmlReport(Tested tested = Tested::scenes, int threads = 1) : tested_(tested), threads_(threads) {}

  /// On any thread. The page does not depend on the order in which tests come.
  void add(const TestResult& test, const Evidence& evidence);

  /// The page holds its pictures too. Returns how many tests' pictures it leaves out.
  std::size_t write_page(const std::filesystem::path& path, const Results& results, PageBudget budget = {}) const;

  /// Writes the index with all its pictures beside it, and then deletes those of earlier reports.
  void write_folder(const std::filesystem::path& folder, const Results& results) const;

 private:
  std::set<std::string> tests_past(std::size_t budget) const;
  /// Each once, in the order of the tests.
  std::vector<Digest> files_of(const Results& results, const std::set<std::string>& left_out) const;
  spec::Value entries_of(const Results& results, const std::set<std::string>& left_out) const;
  void embed(std::span<const Digest> files, bool tries_webp, AtomicFile& page) const;

  Tested tested_;
  int threads_;
  PictureStore store_;
  std::mutex mutex_;
  std::map<std::string, PagePictures> pictures_;  ///< By the test's name.
};

}  // namespace offstage::golden
